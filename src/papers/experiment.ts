export interface Estimate {
  readonly simulated: number;
  /** 0 for a figure that is computed exactly. */
  readonly standardError: number;
}

/** A simulated figure beside the formula that should predict it. */
export interface Check extends Estimate {
  readonly name: string;
  readonly relation: 'equals' | 'at most' | 'at least';
  readonly formula: number;
}

export interface Series {
  readonly name: string;
  /** Formulas are lines and limits are dashed; simulations are dots, joined if no line goes with them. */
  readonly style: 'line' | 'dashed' | 'dots' | 'joined-dots';
  /** Series with the same name share a colour. */
  readonly points: readonly (readonly [x: number, y: number])[];
}

export interface Axis {
  readonly label: string;
  readonly log?: boolean;
}

export interface Chart {
  readonly title: string;
  /** What to see in it, in a sentence or two. */
  readonly caption: string;
  readonly x: Axis;
  readonly y: Axis;
  readonly series: readonly Series[];
}

export interface Findings {
  readonly checks: readonly Check[];
  readonly chart?: Chart;
  /** What a reader must know to follow the checks' names. */
  readonly legend?: string;
}

export interface Experiment {
  readonly title: string;
  run(seed: number): Findings;
}

/** A plain number is a figure that was computed exactly. */
export function check(name: string, found: Estimate | number, relation: Check['relation'], formula: number): Check {
  return { name, ...(typeof found === 'number' ? { simulated: found, standardError: 0 } : found), relation, formula };
}

/** With some hundred checks, chance alone fails fewer than one run in a hundred. */
const STANDARD_ERRORS_ALLOWED = 4;

export function agrees({ simulated, standardError, relation, formula }: Check): boolean {
  const slack = STANDARD_ERRORS_ALLOWED * standardError + 1e-9 * Math.abs(formula);
  const isLowEnough = relation === 'at least' || simulated <= formula + slack;
  const isHighEnough = relation === 'at most' || simulated >= formula - slack;
  return isLowEnough && isHighEnough;
}

/** The mean of `runs` draws, with its standard error. */
export function estimate(runs: number, draw: (run: number) => number): Estimate {
  let mean = 0;
  let squares = 0;
  for (let run = 0; run < runs; run++) {
    const value = draw(run);
    const step = value - mean;
    mean += step / (run + 1);
    squares += step * (value - mean);
  }
  return { simulated: mean, standardError: Math.sqrt(squares / (runs - 1) / runs) };
}

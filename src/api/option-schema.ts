// An option is declared once. Its type, its checks, its flag and its help all follow from that declaration.
import * as z from 'zod/mini';
import { InputError, option } from '../base/messages.ts';
import { validate } from '../base/validate.ts';
import { listed, quoted } from '../base/wording.ts';

export interface Option<Value = unknown> {
  /** How it is written at the command line. An `off-switch` is on unless it is given, and a `two-way` switch has a flag for each. */
  readonly form: 'text' | 'number' | 'list' | 'hints' | 'switch' | 'off-switch' | 'two-way' | 'argument' | 'code';
  /** What the help calls its value. */
  readonly argument: string;
  readonly help: string;
  readonly heading?: string;
  /** Throws an InputError that names the option. */
  check(name: string, value: Value): void;
}

export type Schema = Readonly<Record<string, Option & { readonly isRequired?: true }>>;

type ValueOf<One> = One extends Option<infer Value> ? Value : never;
type RequiredIn<Of> = { [Name in keyof Of]: Of[Name] extends { isRequired: true } ? Name : never }[keyof Of];

export type OptionsOf<Of> = { readonly [Name in keyof Of]?: ValueOf<Of[Name]> } & {
  readonly [Name in RequiredIn<Of>]: ValueOf<Of[Name]>;
};

type Declare<Value> = (argument: string, help: string) => Option<Value>;

/** `faultOf` completes a sentence that begins with the option's name, if the value is out of range. */
function declaring<Value>(
  form: Option['form'],
  type: z.ZodMiniType<Value>,
  faultOf: (value: Value) => string | false = () => false,
): Declare<Value> {
  function check(name: string, value: Value): void {
    validate(z.object({ [name]: type }), { [name]: value }, `Correct ${option(name)}.`);
    const fault = faultOf(value);
    if (fault) throw new InputError(`${option(name)} ${fault}`);
  }
  return (argument, help) => ({ form, argument, help, check });
}

const strings: z.ZodMiniType<readonly string[]> = z.array(z.string());

export const text = declaring('text', z.string());
export const list = declaring('list', strings);
export const columnList = declaring<string | readonly string[]>('list', z.union([z.string(), strings]));
export const classList = declaring(
  'list',
  strings,
  (names) => names.some((name) => name.trim() === '') && 'holds a blank name. Remove it.',
);
export const hintTable = declaring<Readonly<Record<string, readonly string[]>>>('hints', z.record(z.string(), strings));
export const toggle = (help: string): Option<boolean> => declaring('switch', z.boolean())('', help);
export const offToggle = (help: string): Option<boolean> => declaring('off-switch', z.boolean())('', help);
export const twoWay = (help: string): Option<boolean> => declaring('two-way', z.boolean())('', help);
export const positional = (help: string): Option<string> => declaring('argument', z.string())('', help);

export function oneOf<const Values extends readonly string[]>(...values: Values): Declare<Values[number]> {
  return declaring(
    'text',
    z.string(),
    (value) => !values.includes(value) && `is one of ${listed(values.map(quoted))}, not ${quoted(value)}.`,
  );
}

/** `range` completes "must be …". */
export function numberWhere(holds: (value: number) => boolean, range: string): Declare<number> {
  return declaring('number', z.number(), (value) => !holds(value) && `must be ${range}, not ${value}.`);
}

export const countFrom = (least: number): Declare<number> =>
  numberWhere((value) => Number.isSafeInteger(value) && value >= least, `a whole number of at least ${least}`);

export const share = declaring('number', z.number(), (value) => {
  const hint = value > 1 && value < 100 ? ` For ${value}%, write ${Number((value / 100).toPrecision(12))}.` : '';
  return !(value > 0 && value < 1) && `must be over 0 and below 1, not ${value}.${hint}`;
});

/** An option that only a program can give. */
export function code<Value>(help: string, holds: (value: unknown) => boolean = () => true): Option<Value> {
  return declaring('code', z.custom<Value>(holds, `expected ${help}`))('', help);
}

export function required<Value>(one: Option<Value>): Option<Value> & { readonly isRequired: true } {
  return { ...one, isRequired: true };
}

/** Puts some options under one heading of the help. */
export function section<Of extends Schema>(heading: string, options: Of): Of {
  return Object.fromEntries(Object.entries(options).map(([name, one]) => [name, { ...one, heading }])) as Of;
}

/** Gives the options that are set, checked. A name that the schema lacks is an error, since it would otherwise be passed over. */
export function checkOptions<Given extends object>(schema: Schema, options: Given): Given {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const [unknown] = given.find(([name]) => !Object.hasOwn(schema, name)) ?? [];
  if (unknown !== undefined)
    throw new InputError(
      `There is no option ${quoted(unknown)}. The options are ${listed(Object.keys(schema).sort(), Infinity)}.`,
    );
  for (const [name, one] of Object.entries(schema)) {
    const value = Reflect.get(options, name);
    if (value !== undefined) one.check(name, value);
    else if (one.isRequired) throw new InputError(`${option(name)} is missing: ${one.help}.`);
  }
  return Object.fromEntries(given) as Given;
}

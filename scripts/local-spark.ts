// A local Spark for the tests and the benchmark, installed from conda-forge on first use.
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PREFIX = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'fewlabel', 'spark');

function install(): void {
  const words = ['create', '-y', '-p', PREFIX, '--override-channels', '-c', 'conda-forge', 'pyspark=4.1', 'openjdk=17'];
  const { status, error } = spawnSync('micromamba', words, { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error('Could not install Spark. Is micromamba on the PATH?', { cause: error });
}

/** Runs a Python script that may import pyspark. With a `project`, that is installed first, for the workers too. */
export function runWithSpark(
  words: readonly string[],
  options: SpawnSyncOptions,
  project?: string,
): ReturnType<typeof spawnSync> {
  if (!existsSync(join(PREFIX, 'bin/spark-submit'))) install();
  const python = join(PREFIX, 'bin/python');
  if (project !== undefined) {
    const { status } = spawnSync(python, ['-m', 'pip', 'install', '--quiet', project], { stdio: ['ignore', 2, 2] });
    if (status !== 0) throw new Error(`Could not install ${project} beside Spark.`);
  }
  const env = {
    ...process.env,
    JAVA_HOME: join(PREFIX, 'lib/jvm'),
    SPARK_HOME: undefined,
    SPARK_LOCAL_IP: '127.0.0.1',
    PYSPARK_PYTHON: python,
  };
  return spawnSync(python, words, { ...options, env });
}

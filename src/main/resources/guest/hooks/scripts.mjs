// Runs the hook scripts for the agents that load JavaScript instead of running commands.
import { spawnSync } from 'node:child_process';

// The calls are synchronous, so that reports arrive in order. A script that fails yields no output.
function run(script, ...args) {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], timeout: 3000 };
  return spawnSync(`${process.env.SV_GUEST}/${script}`, args, options).stdout ?? '';
}

export const report = (activity) => run('report-activity', activity);

export const newNotices = () => run('hooks/new-notices').trimEnd();

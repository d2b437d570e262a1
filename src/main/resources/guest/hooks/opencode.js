// A plugin of OpenCode's terminal interface that reports its activity.
import { report } from './scripts.mjs';

async function tui({ event }) {
  // Each subagent has a session of its own, so the work has ended only when none is busy.
  const busy = new Set();
  event.on('session.status', ({ properties: { sessionID, status } }) => {
    if (status.type !== 'idle') {
      if (busy.size === 0) report('working');
      busy.add(sessionID);
    } else if (busy.delete(sessionID) && busy.size === 0) {
      report('waiting');
    }
  });
  for (const question of ['permission.asked', 'question.asked']) {
    event.on(question, () => report('waiting'));
  }
  for (const answer of ['permission.replied', 'question.replied', 'question.rejected']) {
    event.on(answer, () => busy.size > 0 && report('working'));
  }
  report('ready');
}

export default { id: 'sandvault', tui };

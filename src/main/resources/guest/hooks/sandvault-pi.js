// An extension of pi that reports its activity, and adds the supervisor's notices to tool results.
import { newNotices, report } from './scripts.mjs';

export default function (pi) {
  let isRunning = false;
  pi.on('session_start', () => void report('ready'));
  pi.on('agent_start', () => {
    isRunning = true;
    report('working');
  });
  // Unlike agent_end, this comes only when no retry or queued message follows.
  pi.on('agent_settled', () => {
    isRunning = false;
    report('waiting');
  });
  // A dialog outside a run is one that the user has opened.
  pi.on('ui_prompt_start', () => void (isRunning && report('waiting')));
  pi.on('ui_prompt_end', () => void (isRunning && report('working')));
  pi.on('tool_result', ({ content }) => {
    const text = newNotices();
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });
}

// Runs the cases in a page. Each gives what the page saw, and has in `told` what the listener must have been told.
import { consuming } from './cases/consuming.js';
import { ending } from './cases/ending.js';
import { eventSources } from './cases/event-sources.js';
import { parsed } from './cases/parsed.js';
import { requests } from './cases/requests.js';
import { sockets } from './cases/sockets.js';
import { surface } from './cases/surface.js';
import { outcome, toolsFor } from './cases/tools.js';
import { xhr } from './cases/xhr.js';

const cases = { ...surface, ...consuming, ...ending, ...parsed, ...requests, ...xhr, ...sockets, ...eventSources };
const uncaught = [];

addEventListener('error', ({ message }) => uncaught.push(message));
addEventListener('unhandledrejection', ({ reason }) => uncaught.push(`unhandled ${reason?.name}`));
addEventListener('securitypolicyviolation', ({ violatedDirective }) => uncaught.push(violatedDirective));

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

globalThis.runCases = async () => {
  const seen = {};
  const expected = {};
  for (const [name, { run, told }] of Object.entries(cases)) {
    const hung = new Promise((resolve) => setTimeout(resolve, 10_000, { hung: true }));
    seen[name] = await Promise.race([outcome(() => run(toolsFor(name))), hung]);
    // Unhandled rejections are announced in a task of their own.
    await nextTask().then(nextTask);
    seen[name].uncaught = uncaught.splice(0);
    if (told) expected[name] = [told].flat();
  }
  return { seen, expected };
};

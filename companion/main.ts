/** The `turnwatch` command. An agent waits for its hook, so that entry loads nothing but its own code. */
const [command, provider] = process.argv.slice(2);

if (command === 'hook') void import('./commands/hook').then(({ hook }) => hook(provider));
else void import('./cli').then(({ runCli }) => runCli());

export {};

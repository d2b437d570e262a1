// Node.js 22 warns in every process that NODE_USE_ENV_PROXY is experimental. Its --disable-warning would do, but Node.js 18
// refuses to start with that. The warning is already on its way when this runs, so it is dropped where it would be printed.
for (const print of process.listeners('warning')) {
  process.off('warning', print).on('warning', (warning) => {
    if (warning?.code !== 'UNDICI-EHPA') print(warning);
  });
}

interface PowerApi {
  requestKeepAwake(level: 'system'): void;
  releaseKeepAwake(): void;
}

/** The API is there only in Chrome, and only once its optional permission is granted. The polyfill does not know it. */
export function keepComputerAwake(awake: boolean): void {
  const power = (globalThis as { chrome?: { power?: PowerApi } }).chrome?.power;
  if (awake) power?.requestKeepAwake('system');
  else power?.releaseKeepAwake();
}

chrome.runtime.onMessage.addListener(() => {
  chrome.notifications.create('end', { type: 'basic', iconUrl: 'icon.png', title: 'Finished', message: 'A reply' });
});

document.addEventListener('forwarder:end', () => chrome.runtime.sendMessage('end'));

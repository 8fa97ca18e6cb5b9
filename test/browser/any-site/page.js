// A chat app that no adapter knows, with all that such an app does beside its turns.
const find = (selector) => document.querySelector(selector);
const composer = find('#composer');
const call = async (path, body) => (await fetch(`/app/${path}`, body && { method: 'POST', body })).text();

const socket = new WebSocket(`wss://${location.host}/app/presence`);
socket.onopen = () => setInterval(() => socket.send('ping'), 1500);
setInterval(() => call('notifications'), 2000);

function send() {
  const prompt = composer.value;
  composer.value = '';
  return call('reply', JSON.stringify({ prompt }));
}

find('#send').onclick = send;
composer.oninput = () => call('draft', JSON.stringify({ draft: composer.value }));
composer.onkeydown = (event) => {
  if (event.key !== 'Enter' || event.isComposing) return;
  event.preventDefault();
  void send();
};

find('search form').onsubmit = (event) => {
  event.preventDefault();
  void call('search', JSON.stringify({ query: event.target[0].value }));
  event.target.reset();
};
find('#settings').onclick = () => find('dialog').showModal();
find('dialog form').onsubmit = ({ target }) => {
  void call('settings', JSON.stringify({ name: target[0].value, instructions: target[1].value }));
  target.remove();
  find('dialog').close();
};
find('[type=file]').onchange = ({ target }) => call('upload', target.files[0]);
find('#aloud').onclick = () => call('speech', '{}');
find('#earlier').onclick = async () => {
  history.pushState(null, '', '/c/earlier');
  await call('history');
  await call('title', JSON.stringify({ messages: [{ role: 'user', content: 'Name this chat' }] }));
};

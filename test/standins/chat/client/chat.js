/**
 * The page that the stand-in chat sites share: sidebar, transcript, composer and in-page navigation.
 *
 * A chat is `{ id, title, turns }` and a turn `{ prompt, reply, status }`, plus whatever a site adds. The status is
 * running, asking, done, failed or stopped. `startChat` takes the site's half:
 *
 *   newChatPath, threadPath(id), threadAt(path)   its addresses
 *   load(chat)                                    fills a chat from history
 *   send(chat, turn), stop(chat)                  its traffic
 *   drawTurn(chat, turn, isLast)                  an element, which holds the answer in a part named `reply`
 *   attributes: { form, prompt, send, stop }      its markers on the composer
 */
import { button, element, options, say } from './dom.js';

const chats = new Map();
const drawn = new WeakMap();
const transcript = element('div', { part: 'transcript' });
const threadList = element('div', { part: 'threads' });
const controls = element('span');
let site;
let shown;
let frozen = false;

const isDrawing = (chat) => chat === shown && !frozen;
const isRunning = (chat) => chat.turns.at(-1)?.status === 'running';

/** Draws a turn that is new or has changed. */
export function update(chat, turn) {
  if (!isDrawing(chat)) return;
  const before = drawn.get(turn);
  const after = drawTurn(turn);
  if (before?.isConnected) before.replaceWith(after);
  else transcript.append(after);
  drawControls();
}

/** Adds to an answer without drawing the rest of its turn again. */
export function appendReply(chat, turn, text) {
  turn.reply += text;
  if (isDrawing(chat)) drawn.get(turn)?.querySelector('[data-standin="reply"]')?.append(text);
}

/** Gives a chat its id or its title. The address follows if the chat is on screen. */
export function nameChat(chat, details) {
  Object.assign(chat, details);
  if (chat.id) chats.set(chat.id, chat);
  if (chat === shown && details.id) history.replaceState(null, '', site.threadPath(chat.id) + location.search);
  // The first chat is named while it loads, before anything is shown.
  if (shown && !frozen) drawTitles();
}

function drawTurn(turn) {
  const node = site.drawTurn(shown, turn, turn === shown.turns.at(-1));
  drawn.set(turn, node);
  return node;
}

function drawControls() {
  const name = isRunning(shown) ? 'stop' : 'send';
  if (controls.firstChild?.dataset.standin === name) return;
  const act = name === 'stop' ? () => site.stop(shown) : submit;
  controls.replaceChildren(button(name, act, site.attributes[name]));
}

function drawTitles() {
  document.title = shown.title ? `${shown.title} - ${options.name}` : options.name;
  const links = [...new Set(chats.values())].map((chat) => {
    const link = element('button', { part: 'thread', 'aria-current': chat === shown }, chat.title ?? say('new-chat'));
    link.addEventListener('click', () => go(site.threadPath(chat.id)));
    return link;
  });
  threadList.replaceChildren(...links);
}

function drawAll() {
  if (frozen) return;
  transcript.replaceChildren(...shown.turns.map(drawTurn));
  drawControls();
  drawTitles();
}

function submit() {
  const field = document.querySelector('[data-standin="prompt"]');
  const prompt = field.textContent.trim();
  if (!prompt || isRunning(shown)) return;
  field.replaceChildren();
  const previous = shown.turns.at(-1);
  const turn = { prompt, reply: '', status: 'running' };
  shown.turns.push(turn);
  if (previous) update(shown, previous);
  site.send(shown, turn);
  update(shown, turn);
}

async function route() {
  const id = site.threadAt(location.pathname);
  const known = chats.get(id);
  const chat = known ?? { id, title: null, turns: [] };
  if (id && !known) {
    chats.set(id, chat);
    await site.load(chat);
  }
  shown = chat;
  drawAll();
}

function go(path) {
  history.pushState(null, '', path);
  return route();
}

function composer() {
  const field = element('div', {
    part: 'prompt',
    contenteditable: 'true',
    'aria-label': say('prompt'),
    ...site.attributes.prompt,
  });
  field.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  });
  return element('form', { part: 'composer', ...site.attributes.form }, field, controls);
}

export async function startChat(siteHalf) {
  site = siteHalf;
  window.freezeStandIn = (value) => {
    frozen = value;
    drawAll();
  };
  addEventListener('popstate', route);
  await route();
  const heading = element('h1', {}, options.name, element('small', {}, 'stand-in'));
  const newChat = button('new-chat', () => go(site.newChatPath));
  document.body.append(
    element('nav', {}, heading, newChat, threadList),
    element('main', {}, element('div', { part: 'scroller' }, transcript), composer()),
    // Healthy pages keep an empty alert region for screen readers.
    element('div', { role: 'alert', 'aria-live': 'assertive' }),
  );
}

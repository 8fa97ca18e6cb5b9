export const options = JSON.parse(document.getElementById('options').textContent);

const LANGUAGES = ['en', 'ko', 'zh', 'fr'];
const WORDS = {
  prompt: ['Ask anything', '무엇이든 물어보세요', '询问任何问题', 'Posez une question'],
  send: ['Send', '보내기', '发送', 'Envoyer'],
  stop: ['Stop', '중지', '停止', 'Arrêter'],
  copy: ['Copy', '복사', '复制', 'Copier'],
  regenerate: ['Try again', '다시 시도', '重试', 'Réessayer'],
  'read-aloud': ['Read aloud', '소리 내어 읽기', '朗读', 'Lire à voix haute'],
  'new-chat': ['New chat', '새 채팅', '新聊天', 'Nouvelle discussion'],
  allow: ['Allow', '허용', '允许', 'Autoriser'],
  deny: ['Deny', '거부', '拒绝', 'Refuser'],
  'reply-option': ['Go ahead', '계속 진행', '继续', 'Continuer'],
  thinking: ['Thinking…', '생각 중…', '思考中…', 'Réflexion…'],
  asking: ['This step needs you.', '확인이 필요합니다.', '此步骤需要你确认。', 'Cette étape a besoin de vous.'],
  failed: ['Something went wrong.', '문제가 발생했습니다.', '出了点问题。', 'Une erreur est survenue.'],
};

export const say = (word) => WORDS[word][LANGUAGES.indexOf(options.language)];

function renamed(name, value) {
  if (name === 'class') return [name, value.replace(/\S+/g, 'x-$&')];
  return name === 'role' || name.startsWith('data-') ? [`data-x-${name}`, value] : [name, value];
}

/** `part` names the element for the style sheet and for tests; the other attributes are the real site's. */
export function element(tag, { part, ...attributes } = {}, ...children) {
  const node = document.createElement(tag);
  if (part) node.dataset.standin = part;
  for (const attribute of Object.entries(attributes)) {
    node.setAttribute(...(options.renamedSelectors ? renamed(...attribute) : attribute));
  }
  node.append(...children.filter(Boolean));
  return node;
}

export function button(part, onClick, attributes = {}) {
  const node = element('button', { part, type: 'button', 'aria-label': say(part), ...attributes }, say(part));
  node.addEventListener('click', onClick);
  return node;
}

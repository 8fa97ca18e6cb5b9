export const COMPOSER = '<div data-component="prompt-input"></div>';
export const submit = (icon: string) => `<button data-action="prompt-submit" data-icon="${icon}"></button>`;
export const dock = (kind: string) => `<div data-component="dock-prompt" data-kind="${kind}"></div>`;
export const slot = (name: string) => `<div data-slot="${name}"></div>`;
export const row = (kind: string, inner = '', id = 'msg_1') =>
  `<div data-timeline-row="${kind}" data-message-id="${id}">${inner}</div>`;
export const COMPOSER_2 = '<div data-component="composer-editor"></div>';
export const CHIP = '<button data-slot="session-activity-chip"></button>';
export const submit2 = (icon: string) =>
  `<button data-action="composer-submit"><svg><use href="#opencode-v2-icon-${icon}"></use></svg></button>`;

import { describe, expect, it } from 'vitest';
import { chatgpt } from '../../../lib/providers/chatgpt/site';

const at = (path: string) => new URL(path, 'https://chatgpt.com');

describe('ChatGPT addresses', () => {
  it.each([
    ['/', { threadId: null }],
    ['/c/abc', { threadId: 'abc' }],
    ['/g/g-p-1-work/c/abc', { threadId: 'abc' }],
    ['/g/g-p-1-work/project', { threadId: null }],
    ['/c/WEB:abc', { threadId: null, provisional: true }],
    ['/c/local-chatgpt%3Aabc', { threadId: null, provisional: true }],
    ['/c/abc?temporary-chat=true', { threadId: 'abc', temporary: true }],
    ['/uc/abc', { threadId: 'abc' }],
    ['/g/g-1-tutor/uc/abc', { threadId: 'abc' }],
    ['/local/abc?hostId=local', { threadId: 'abc' }],
    ['/local/client-new-thread:abc', { threadId: null, provisional: true }],
    ['/dots/home', { threadId: null }],
    ['/dots/abc', { threadId: null }],
    ['/dots/thread/abc', { threadId: 'abc' }],
    ['/codex/cloud/tasks/task_e_0a1', { threadId: 'task_e_0a1' }],
  ])('locates %s', (path, place) => {
    expect(chatgpt.locate(at(path))).toEqual(place);
  });

  it('opens and names a task as Codex, and a chat as itself', () => {
    const facts = (id: string) => [chatgpt.threadPath(id, at('/')), chatgpt.productName?.(id)];
    expect(facts('task_e_0a1')).toEqual(['/codex/cloud/tasks/task_e_0a1', 'ChatGPT Codex']);
    expect(facts('abc')).toEqual(['/c/abc', null]);
  });
});

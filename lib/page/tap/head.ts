import type { ResponseHead } from '../../providers/types';

export function responseHead(status: number, header: (name: string) => string | null): ResponseHead {
  const [type = ''] = (header('content-type') ?? '').split(';');
  return { status, contentType: type.trim().toLowerCase(), header };
}

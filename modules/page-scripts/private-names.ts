/** A minifier leaves members' names alone, and they are much of what is injected. This finds those that it may shorten. */
import ts from 'typescript';

function isPrivate(node: ts.Node): boolean {
  return (
    ts.canHaveModifiers(node) && (ts.getModifiers(node) ?? []).some(({ kind }) => kind === ts.SyntaxKind.PrivateKeyword)
  );
}

function privateMembersOf({ members }: ts.ClassLikeDeclaration): string[] {
  return members
    .flatMap((member): ts.NamedDeclaration[] =>
      ts.isConstructorDeclaration(member) ? [...member.parameters] : [member],
    )
    .flatMap((member) => (isPrivate(member) && member.name ? member.name.getText() : []));
}

/** The property that a node reads, writes or defines. Undefined for one that is private to the enclosing class. */
function publicName(node: ts.Node, ownMembers: string[]): string | undefined {
  if (ts.isPropertyAccessExpression(node)) {
    const isOwn = node.expression.kind === ts.SyntaxKind.ThisKeyword && ownMembers.includes(node.name.text);
    return isOwn ? undefined : node.name.text;
  }
  if (ts.isBindingElement(node)) return (node.propertyName ?? node.name).getText();
  if (ts.isStringLiteralLike(node)) return node.text;
  const defines =
    ts.isObjectLiteralElementLike(node) ||
    ts.isClassElement(node) ||
    ts.isParameterPropertyDeclaration(node, node.parent);
  return defines && !isPrivate(node) ? node.name?.getText() : undefined;
}

/** The names that these sources use for private members, as `this.name`, and for no other property or string. */
export function privateNames(sources: string[]): string[] {
  const hidden = new Set<string>();
  const exposed = new Set<string | undefined>();

  function visit(node: ts.Node, enclosing: string[]): void {
    const ownMembers = ts.isClassLike(node) ? privateMembersOf(node) : enclosing;
    if (ownMembers !== enclosing) for (const name of ownMembers) hidden.add(name);
    exposed.add(publicName(node, ownMembers));
    node.forEachChild((child) => visit(child, ownMembers));
  }

  for (const text of sources) visit(ts.createSourceFile('source.ts', text, ts.ScriptTarget.Latest, true), []);
  return [...hidden].filter((name) => !exposed.has(name));
}

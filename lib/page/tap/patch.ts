/** Wrappers are proxies, which keep a function's name, length and statics, and print as native code. */
import { safely } from '../safely';

export type Native<Result = unknown> = (...args: unknown[]) => Result;

/** Stands in for a call. It must call `native` itself, and throw only what that throws. */
export type Trap<Self, Result> = (native: Native<Result>, self: Self, args: unknown[]) => Result;

export function ignore(): void {}

/** Wraps a method where it is defined, which another wrapper's subclass may only inherit. A missing one is skipped. */
export function wrapMethod<Self, Result>(owner: object, name: PropertyKey, trap: Trap<Self, Result>): void {
  const native: unknown = Reflect.get(owner, name);
  if (typeof native !== 'function') return;
  if (Object.hasOwn(owner, name)) Reflect.set(owner, name, new Proxy(native, { apply: trap }));
  else wrapMethod(Object.getPrototypeOf(owner), name, trap);
}

export function wrapGetter<Self, Result>(owner: object, name: string, trap: Trap<Self, Result>): void {
  const native = Object.getOwnPropertyDescriptor(owner, name)?.get;
  if (native) Reflect.defineProperty(owner, name, { get: new Proxy(native, { apply: trap }) });
}

/** Calls `observe` after each call that did not throw. */
export function afterMethod<Self, Result>(
  owner: object,
  name: PropertyKey,
  observe: (self: Self, args: unknown[], result: Result) => void,
): void {
  wrapMethod<Self, Result>(owner, name, (native, self, args) => {
    const result = Reflect.apply(native, self, args);
    safely(() => observe(self, args, result));
    return result;
  });
}

/** Calls `observe` with each new instance of a global class, subclasses included. */
export function afterConstructor<Instance extends object>(
  name: string,
  observe: (instance: Instance, args: unknown[]) => void,
): void {
  const native: new (...args: unknown[]) => Instance = Reflect.get(globalThis, name);
  const wrapper: typeof native = new Proxy(native, {
    construct(target, args, subclass): Instance {
      const instance: Instance = Reflect.construct(target, args, subclass === wrapper ? target : subclass);
      safely(() => observe(instance, args));
      return instance;
    },
  });
  if (native.prototype.constructor === native) native.prototype.constructor = wrapper;
  Reflect.set(globalThis, name, wrapper);
}

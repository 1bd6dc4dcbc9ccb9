const MEMORY = Symbol('lazy properties');

/**
 * Gives objects properties that are worked out from a source when they are first read, and are listed like any other.
 * All objects share the getters, since V8 frees an object with getters of its own only in a full collection.
 */
export function lazyProperties<Source, Target extends object, Lazy>(makers: {
  [Name in keyof Lazy]: (source: Source, target: Target) => Lazy[Name];
}): (target: Target, source: Source) => Target & Lazy {
  type Holder = Target & { [MEMORY]: { source: Source; made: Map<string, unknown> } };
  const getters: PropertyDescriptorMap = {};
  for (const [name, make] of Object.entries<(source: Source, target: Target) => unknown>(makers)) {
    getters[name] = {
      enumerable: true,
      get(this: Holder) {
        const { source, made } = this[MEMORY];
        if (!made.has(name)) made.set(name, make(source, this));
        return made.get(name);
      },
    };
  }
  return (target, source) => {
    Object.defineProperty(target, MEMORY, { value: { source, made: new Map() } });
    return Object.defineProperties(target, getters) as Target & Lazy;
  };
}

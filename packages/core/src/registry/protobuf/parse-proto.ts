import protobufjs, { type Field, type NamespaceBase, type Root, type Type } from 'protobufjs';

export interface Proto {
  root: Root;
  packageName: string;
  /** The definition's own, nested ones included, by their names within the package. The first stands for a row. */
  messages: Map<string, Type>;
}

export const isMessage = (found: unknown): found is Type => found instanceof protobufjs.Type;

export const mapKeyOf = (field: Field): string | undefined =>
  field instanceof protobufjs.MapField ? field.keyType : undefined;

export function parseProto(definition: string): Proto {
  const {
    root,
    package: packageName = '',
    imports = [],
    weakImports = [],
  } = protobufjs.parse(definition, { keepCase: true });
  const prefix = packageName ? `.${packageName}.` : '.';
  const messages = new Map(messagesIn(root).map((message) => [message.fullName.slice(prefix.length), message]));
  if (messages.size === 0) throw new Error('it has no message');
  for (const file of [...imports, ...weakImports]) {
    const known = protobufjs.common.get(file);
    if (!known?.nested)
      throw new Error(`it imports ${file}, and nothing is fetched. Copy what it needs from there into the schema`);
    root.addJSON(known.nested);
  }
  root.resolveAll();
  return { root, packageName, messages };
}

function messagesIn(namespace: NamespaceBase): Type[] {
  return namespace.nestedArray.flatMap((nested) => [
    ...(isMessage(nested) ? [nested] : []),
    ...(nested instanceof protobufjs.Namespace ? messagesIn(nested) : []),
  ]);
}

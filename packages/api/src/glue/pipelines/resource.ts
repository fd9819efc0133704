import { z } from 'zod';
import { concurrently } from '#core/concurrently.ts';
import {
  type ApiDefinition,
  type ApiKind,
  allApiDefinitions,
  apiDefinitions,
  type DefinitionOf,
  titleOf,
} from '#core/definitions/api-definitions.ts';
import { placesOf } from '#core/definitions/beside-api.ts';
import { Definitions } from '#core/definitions/definitions.ts';
import { MasticError } from '#core/errors.ts';
import { now } from '#core/ids.ts';
import type { Lake } from '#core/lake.ts';
import { describeIssue } from '#core/settings/describe-issue.ts';
import { sameWhenStored } from '#core/store/format.ts';
import type { Context } from '../../context.ts';
import { alreadyExists, invalid, notFound } from '../../protocol/errors.ts';
import { nameOf, namesOf } from '../../protocol/names.ts';
import { type Page, type PageRequest, pageOf } from '../../protocol/paging.ts';
import { checkTags, hasTags, setTags, type Tags } from '../../protocol/tags.ts';
import { definitionName } from '../studio/definition-name.ts';
import { appliedDefinitions, changeDefinition, inTurn } from './change-definitions.ts';

interface Named {
  Name?: string;
}

/** A thing in Glue's shape, whoever defined it. */
export interface Found<Input> {
  /** Core's name for it. */
  name: string;
  input: Input;
  /** Absent for what `mastic.yaml` defines. */
  made?: ApiDefinition<Input>;
}

export type Translated = Pick<ApiDefinition, 'definition' | 'refusal' | 'notes'>;

interface Kind<Input> {
  kind: ApiKind;
  /** As in its ARN, if that is not the kind. */
  arnType?: string;
  /** Throws to refuse the request. */
  translate(input: Input, context: Context): Translated | Promise<Translated>;
  /** Whether a fault that planning found is one that Glue would not have. */
  isStoredDespite?(fault: string): boolean;
  /** What the file defines under this name, in Glue's shape. */
  fromFile(name: string, definitions: Definitions, context: Context): Input | Promise<Input>;
}

/** Checks a definition as the file's are checked, and fills in its defaults. */
export function parsed<Kind extends ApiKind>(kind: Kind, definition: object): DefinitionOf<Kind> {
  const content = { [`${kind}s`]: { [kind]: definition } };
  const { data, error } = Definitions.safeParse(content);
  if (data) return data[`${kind}s`][kind] as DefinitionOf<Kind>;
  throw invalid(
    error.issues.map((issue) => describeIssue(Definitions, content, issue).problem.replace(/^\w+\./, '')).join(' '),
  );
}

/** For what Glue would store, and Mastic cannot use. */
export function orRefusal(translate: () => Translated): Translated {
  try {
    return translate();
  } catch (error) {
    if (error instanceof MasticError) return { refusal: error.message };
    throw error;
  }
}

/** One kind of thing that both `mastic.yaml` and the API define. The API reads all of them, and changes only its own. */
export class Resource<Input extends Named> {
  constructor(private readonly spec: Kind<Input>) {}

  async all(context: Context): Promise<Found<Input>[]> {
    const [made, definitions] = await Promise.all([allApiDefinitions(context.lake), appliedDefinitions(context.lake)]);
    const own = made.filter(({ kind }) => kind === this.spec.kind) as ApiDefinition<Input>[];
    const declared = await concurrently([...placesOf(definitions, this.spec.kind).keys()], async (name) => ({
      name,
      input: await this.spec.fromFile(name, definitions, context),
    }));
    return [...declared, ...own.map((thing) => ({ name: thing.name, input: thing.input, made: thing }))];
  }

  /** By core's name, which is Glue's unless that has marks. */
  async named(context: Context, name: string): Promise<Found<Input> | undefined> {
    const made = (await context.lake.store.value(apiDefinitions.at(this.title(name)))) as
      | ApiDefinition<Input>
      | undefined;
    if (made) return { name, input: made.input, made };
    const definitions = await appliedDefinitions(context.lake);
    if (!placesOf(definitions, this.spec.kind).has(name)) return undefined;
    return { name, input: await this.spec.fromFile(name, definitions, context) };
  }

  find(context: Context, Name: unknown, field = 'Name'): Promise<Found<Input> | undefined> {
    return this.named(context, definitionName(nameOf(Name, field)));
  }

  async require(context: Context, Name: unknown, field = 'Name'): Promise<Found<Input>> {
    const found = await this.find(context, Name, field);
    if (!found) throw notFound(this.label(Name));
    return found;
  }

  async batch(
    context: Context,
    written: unknown,
    field: string,
  ): Promise<{ found: Found<Input>[]; missing: string[] }> {
    const names = namesOf(written, field, 100);
    const all = await concurrently(names, (name) => this.find(context, name));
    return { found: all.filter((thing) => thing !== undefined), missing: names.filter((_, n) => !all[n]) };
  }

  async page(
    context: Context,
    request: PageRequest & { Tags?: Tags },
    wanted: (found: Found<Input>) => boolean = () => true,
  ): Promise<Page<Found<Input>>> {
    const all = (await this.all(context)).filter(wanted);
    const tagged = await concurrently(all, ({ name }) => hasTags(context.lake, this.tagged(name), request.Tags));
    return pageOf(
      all.filter((_, n) => tagged[n]),
      request,
      ({ input }) => input.Name ?? '',
    );
  }

  create(context: Context, input: Input, tags?: Tags): Promise<void> {
    return inTurn(async () => {
      checkTags(tags);
      if (await this.find(context, input.Name)) throw alreadyExists(this.label(input.Name));
      const name = definitionName(nameOf(input.Name));
      await this.put(context, { kind: this.spec.kind, name, input, version: 1, createdAt: now(), updatedAt: now() });
      await setTags(context.lake, this.tagged(name), tags);
    });
  }

  update(context: Context, Name: unknown, change: (input: Input) => Input): Promise<void> {
    return inTurn(async () => {
      const found = await this.require(context, Name);
      const input = { ...change(found.input), Name: found.input.Name };
      if (!found.made && sameWhenStored(input, found.input)) return;
      const made = this.own(found);
      await this.put(context, { ...made, input, version: made.version + 1, updatedAt: now() });
    });
  }

  /** Translates it again, as what it depends on may have changed, and gives it as it then is. */
  refreshed(context: Context, Name: unknown, field = 'Name'): Promise<Found<Input>> {
    return inTurn(async () => {
      const { made } = await this.require(context, Name, field);
      if (made) await this.put(context, made);
      return this.require(context, Name, field);
    });
  }

  /** With `ifPresent`, a missing one is no error. */
  remove(context: Context, Name: unknown, { ifPresent = false } = {}): Promise<void> {
    return inTurn(async () => {
      const found = await (ifPresent ? this.find(context, Name) : this.require(context, Name));
      if (!found) return;
      await changeDefinition(context, titleOf(this.own(found))).catch((error) => {
        throw error instanceof MasticError
          ? invalid(`${this.label(Name)} cannot be deleted yet. Without it: ${error.message}`)
          : error;
      });
      await setTags(context.lake, this.tagged(found.name));
    });
  }

  /** For the tag operations. */
  readonly findTaggable = async (lake: Lake, Name: string): Promise<string | undefined> => {
    const name = definitionName(Name);
    const isMade = await lake.store.get(apiDefinitions.at(this.title(name)));
    return isMade || placesOf(await appliedDefinitions(lake), this.spec.kind).has(name) ? name : undefined;
  };

  private async put(context: Context, thing: ApiDefinition<Input>): Promise<void> {
    const { definition, refusal, notes } = await this.spec.translate(thing.input, context);
    await changeDefinition(context, titleOf(thing), { ...thing, definition, refusal, notes }).catch((error) => {
      if (!(error instanceof MasticError && this.spec.isStoredDespite?.(error.message))) throw error;
      return changeDefinition(context, titleOf(thing), { ...thing, definition: undefined, refusal: error.message });
    });
  }

  private own({ name, made }: Found<Input>): ApiDefinition<Input> {
    if (made) return made;
    throw invalid(`${this.label(name)} is defined in mastic.yaml. Change it there, and run \`mastic apply\`.`);
  }

  private title(name: string): string {
    return titleOf({ kind: this.spec.kind, name });
  }

  private label(name: unknown): string {
    return this.title(String(name)).replace(/^./, (first) => first.toUpperCase());
  }

  private tagged(name: string): string {
    return `${this.spec.arnType ?? this.spec.kind}/${name}`;
  }
}

export const Texts = z.record(z.string(), z.string());

export const namesIn = ({ items }: Page<Found<Named>>): string[] => items.map(({ input }) => input.Name ?? '');

/** A row whose columns the script has not described. */
// biome-ignore lint/suspicious/noExplicitAny: `row.qty * 2` must compile without a description of the row.
export type AnyRow = Record<string, any>;

export type Name<Row> = keyof Row & string;
/** A column, or a field inside one, such as `address.city`. */
export type Path<Row> = Name<Row> | `${Name<Row>}.${string}`;

type Flat<Row> = { [Key in keyof Row]: Row[Key] } & {};
/** Nothing is known after a row of which nothing is known, or after a change inside a struct. */
export type IfKnown<Row, Touched, Next> = string extends keyof Row
  ? AnyRow
  : [Touched] extends [keyof Row]
    ? Flat<Next>
    : AnyRow;

export type With<Row, Added> = IfKnown<Row, never, Omit<Row, keyof Added> & Added>;
export type Computed<Columns> = { [Key in keyof Columns]: AnyRow[string] };
export type Renamed<Row, Names> = {
  [Key in keyof Row as Key extends keyof Names ? Names[Key] & string : Key]: Row[Key];
};

type Nullable<Row, When> = true extends When ? { [Key in keyof Row]: Row[Key] | null } : Row;
type Prefixed<Left, Right> = {
  [Key in Name<Right> as Key extends keyof Left ? `right_${Key}` : Key]: Right[Key];
};
/** The columns that come out of a join once. */
type Shared<On> = Extract<On extends (infer Item)[] ? Item : On, string>;
export type Joined<Left, Right, Type, On> = Type extends 'semi' | 'anti'
  ? Left
  : IfKnown<
      Left & Right,
      never,
      Nullable<Left, Type extends 'right' | 'full' ? true : false> &
        Nullable<Prefixed<Left, Omit<Right, Shared<On>>>, Type extends 'left' | 'full' ? true : false>
    >;

/** Column types by name, as Glue spells them: `{ id: 'bigint', price: 'decimal(10,2)' }`. */
export type ColumnTypes = Record<string, string>;

type Moment = 'date' | 'timestamp' | 'timestamp_ns';
type ValueOf<Type> = Type extends 'bigint' | 'int' | 'float' | 'double' | `decimal${string}`
  ? number
  : Type extends 'string' | 'time' | Moment
    ? string
    : Type extends 'boolean'
      ? boolean
      : Type extends 'binary'
        ? Uint8Array
        : Type extends `array<${infer Item}>`
          ? (ValueOf<Item> | null)[]
          : AnyRow[string];
type AlsoAccepted<Type> = Type extends 'bigint' | 'int'
  ? bigint
  : Type extends `decimal${string}`
    ? bigint | string
    : Type extends Moment
      ? Date
      : Type extends `array<${infer Item}>`
        ? Accepted<Item>[]
        : never;
type Accepted<Type> = ValueOf<Type> | AlsoAccepted<Type> | null | undefined;

/** The row that a function sees, for columns of these types. */
export type RowOf<Types> = { -readonly [Key in keyof Types]: ValueOf<Types[Key]> | null };
/** What a function may return for them. */
export type Returned<Types> = { [Key in keyof Types]: Accepted<Types[Key]> };

export type Awaitable<Value> = Value | PromiseLike<Value>;
export type Many<Row> = Awaitable<Iterable<Row>> | AsyncIterable<Row>;

/** Rows are compared in order if the query ends with its ORDER BY. */
export const QUERIES = `
  select * from t
  select \`n\`, n AS \`Two Words\`, t.st.city, st.*, cast(x as int), n + 1, (n * m), -n, 1, 'a', null as nothing from t;
  select upper(s), lower(s), trim(s), length(s), year(d), month(d), day(d), concat(s, '-'), coalesce(n, 0), abs(n) from t
  select /*+ BROADCAST(t) */ not b flag, n + 1 next, next * 2 as twice, m as n, n as again from t /* why */ where n > 0 -- end
  select count(*), count(1) as ones, count(n), count(distinct k), sum(n), avg(n), min(s), max(d), count(distinct k, b) pairs from t
  select k, sum(p) a, avg(p) b, mean(x) c, sum(v) d, sum(f) e, sum(distinct m) f, count_if(b) g, bool_and(b) h, bool_or(b) i, max_by(s, id) j, min_by(n, id) l, count(*) filter (where n > 0) o from t group by k
  select k, stddev(m) a, stddev_samp(m) b, stddev_pop(m) c, variance(m) d, var_samp(p) e, var_pop(x) f, median(m) g, percentile(x, 0.25) h, sort_array(collect_list(n)) i, sort_array(collect_set(b)) j from t group by 1
  select count(*) a, sum(n) b, avg(p) c, count_if(b) d, collect_list(s) e, max(s) f, first(s) g, bool_and(b) h from t where false
  select cast(x as string) as text, upper(k) as big, count(*) as c from t group by cast(x as string), big
  select k, sum(m) as m from t group by k having m > 0 and sum(m) < 5 order by sum(n) desc, k
  select k, count(*) c, sum(count(*)) over () total from t group by k having k > ''
  select m % 2 as m, 'x' as fixed, count(*) c from t group by m, fixed having c > 0 order by fixed, 1, max(id)
  select first(n ignore nulls) a, last(m, true) b, last(s) c, first(n) d from t where id in (4, 5)
  select id, item, count(*) c from t lateral view explode(a) as item group by id, item
  select l.*, r.* from (select k, n from t) l join (select k, q from o) r using (k)
  select n-m, id-n-m as left_first, n-m*2 as product, "n" as text, current_date > d as past, true as yes from t
  select * from (select struct(n, s), first(n) over (order by id) from t) as named(pair, one)
  select id from t where not exists (select * from o where o.k = t.k) and (select count(*) from o) > 1
  select k, b, count(*) c from t group by rollup(k, b)
  select k, b, count(*) c from t group by cube(k, b)
  select distinct k, b from t order by k desc, 2
  select id, -n as n from t order by n, m desc nulls first limit 5 offset 1
  select s from t order by x desc, id
  select t.id, r.q, r.* from t join o r on t.k = r.k and t.n >= r.q
  select * from (select k, n from t) l left outer join o using (k)
  select *, l.k as lk, o.k as ok from (select k, n from t) l full join o using (k)
  select k, n, q from t right join o using (k)
  select t.id, q from t inner join o on t.v = o.q left join o z using (q)
  select t.id, o.id other, z.id third from t cross join o, o z where t.k <=> o.k and z.q = n
  select id from t left semi join o on t.k = o.k union all select -id from t left anti join o using (k)
  with c as (select k, n from t where n > 0), t (key, total) as (select k, sum(n) from c group by k) select a.key, b.total from t a join t b on a.key = b.key
  select k, n from t union select q, 1.5 from o order by 1, n
  (select k from t intersect select k from o) union all (select k from t except all select k from o) union all (select k from t minus select 'a')
  select id, n in (select q from o where q is not null) as has, (select max(q) from o where o.k = t.k) as most from t where n is not null and exists (select 1 from o where q <= n)
  select id from t where n not in (select q from o) or m not in (select q from o where q > 0)
  select id, e.item from t lateral view explode(a) e as item where id < 7
  select id, pos, col, key, value from t lateral view outer posexplode(w) p lateral view outer explode(mp) e
  select id, explode(split(s, ',')) from t
  select id, explode_outer(a) as item from t
  select id, posexplode_outer(mp) as (at, name, amount) from t
  select id, sum(n) over win as running from t window win as (partition by k order by id)
  select * from (select id, row_number() over (partition by k order by n desc) as place from t) as ranked(id, r) where r = 1
  select * from values (1, 'a'), (2.5, null) as v(amount, label)
  select a, st, count(*) c, max_by(w, id) most from t group by a, st
  select x, count(*) c from (select x * 0 as x from reals) group by x
  select max(x) a, min(x) b, sum(x) c, count(distinct x) d from reals
  select v from numerals order by v
  select count(*) c from t having count(*) > 1
  select k, n from t union all select s, v from t union all select null, null
  select id, cast(v as date) as day, count(*) c from moments where year(v) = 2024 group by 1, 2 having day > '2024-01-01'
  select id, year(v) as y from moments where to_date(v, 'yyyy-MM-dd') in (select to_date(v) from moments)
  select case when n > 0 then 'up' else 'down' end way, round(avg(x), 2) a, cast(sum(x) as string) b, concat_ws(',', sort_array(collect_set(k))) c, substr(max(s), -2) d, size(collect_list(n)) e from t where id < 6 group by case when n > 0 then 'up' else 'down' end
  select id, round(sum(x) over (order by id), 1) a, cast(lag(v) over (order by id) as date) b from t
  select id, round((select max(x) from t u where u.id < t.id), 1) a from t
  select t.id, o.id b from t left join o on t.n > o.q and o.k like 'a%' where t.id < 5
  select id from t left anti join o on t.n < o.q
  select n from t except select 7 except select 0 union select 0 union all select 0
  select 1 as n union all select m from t intersect all select q from o except select 0 union distinct select 9 intersect select 8
  select k from t union all select k from t union select 'z' order by k limit 3
  select id from t where n > 0 or m > 0 and not b or k = 'b' and n between 0 and 1 and m = 0
  select id, n - m - 1 a, n / 2 / 2 b, n - m + 1 c, -n + m d, n > 0 = b e, n & 3 + 1 f, n | m & 1 g, not n = 7 h, not b and b i, ~n + 1 j, s || u = s k, n + 1 is null l from t
  select 1 + 1 as two`
  .trim()
  .split(/\n\s*/);

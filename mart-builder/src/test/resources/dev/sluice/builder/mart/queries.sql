-- delta filtered
SELECT id, amount * 2 AS twice, upper(tag) AS tag FROM sales WHERE quantity > 1 OR tag IS NULL;
-- delta repeats
SELECT tag, quantity % 2 AS odd FROM sales;
-- delta keyless
SELECT * FROM clicks;
-- delta odd_types
SELECT quantity, to_json(tag) AS j, point(quantity, 1) AS p, ARRAY[tag, NULL] AS "Odd ""name"" %s ?", '{"k": 1}'::jsonb ? tag AS has FROM sales;
-- delta cases
SELECT id, CASE WHEN amount IS DISTINCT FROM price THEN 'a FROM (b' ELSE tag END AS word FROM sales WHERE coalesce(tag, '') NOT LIKE 'c%' AND quantity NOT IN (3, 7) ORDER BY 2;
-- delta expanded
SELECT id, generate_series(1, quantity) AS n FROM sales;
-- delta joined
SELECT s.id, c.name, s.amount FROM sales s JOIN customers c ON c.id = s.customer;
-- delta comma_joined
SELECT c.name, r.label, s.tag FROM sales s, customers c, regions r WHERE c.id = s.customer AND r.code = c.region;
-- delta joined_using
SELECT customer, s.tag, k.page FROM sales s JOIN clicks k USING (customer);
-- delta crossed
SELECT r.code, c.name FROM regions r CROSS JOIN customers c;
-- delta unequal
SELECT a.id AS low, b.id AS high FROM customers a JOIN customers b ON a.id < b.id AND a.name <> b.name;
-- delta self_left
SELECT c.id, boss.name AS boss FROM customers c LEFT JOIN customers boss ON boss.id = c.parent;
-- delta facts_left
SELECT s.id, c.name FROM sales s LEFT JOIN customers c ON c.id = s.customer;
-- delta dimension_left
SELECT c.name, s.amount FROM customers c LEFT JOIN sales s ON s.customer = c.id AND s.quantity > 1;
-- delta left_on_both
SELECT k.page, s.tag FROM clicks k LEFT JOIN sales s ON s.customer = k.customer AND s.quantity > k.seconds AND k.page <> 'a';
-- delta left_on_two
SELECT k.seconds, s.id FROM clicks k LEFT JOIN sales s ON s.customer = k.customer + 1 AND s.tag = k.page;
-- delta rightward
SELECT c.id, s.tag FROM sales s RIGHT JOIN customers c ON c.id = s.customer;
-- delta without_sales
SELECT c.id FROM customers c LEFT JOIN sales s ON s.customer = c.id WHERE s.id IS NULL;
-- delta left_chain
SELECT r.label, c.name, s.amount FROM regions r LEFT JOIN customers c ON c.region = r.code LEFT JOIN sales s ON s.customer = c.id;
-- delta left_then_inner
SELECT s.id, k.page FROM sales s LEFT JOIN customers c ON c.id = s.customer JOIN clicks k ON k.customer = coalesce(c.parent, 0);
-- delta left_of_cte
WITH placed AS (SELECT c.region, s.amount, 1 AS one FROM customers c JOIN sales s ON s.customer = c.id)
SELECT r.code, r.label, r.shape, p.amount, p.one FROM regions r LEFT JOIN placed p ON p.region = r.code;
-- delta on_left_of_cte
SELECT label, code, shape, count(one) AS n, round(avg(amount), 3) AS mean FROM left_of_cte GROUP BY label, code, shape;
-- delta cte_twice
WITH big (who, what) AS (SELECT customer, tag FROM sales WHERE quantity > 2) SELECT a.what AS first, b.what AS second FROM big a JOIN big b ON a.who = b.who;
-- delta united
SELECT quantity AS n, tag FROM sales UNION ALL SELECT price, 'x' FROM sales WHERE tag = 'a' UNION ALL SELECT seconds + 1, page FROM clicks;
-- delta united_summary
SELECT who, sum(n) FROM (SELECT customer AS who, quantity AS n FROM sales UNION ALL SELECT customer, 0.5 FROM clicks) u GROUP BY who;
-- delta united_distinct
SELECT tag FROM sales UNION SELECT page FROM clicks UNION ALL SELECT name FROM customers;
-- delta counted
SELECT count(*) FROM sales;
-- delta totals
SELECT count(tag) AS tags, sum(quantity) AS quantity, sum(amount) AS amount, avg(price) AS price, min(day) AS first, max(tag) AS last FROM sales WHERE quantity > 3;
-- delta by_tag
SELECT tag, count(*) AS n, sum(quantity) AS quantity, avg(quantity) AS mean FROM sales GROUP BY tag;
-- delta scales
SELECT customer, sum(price) AS total, avg(price) AS mean, sum(amount) AS amount, sum(id::bigint) AS ids FROM sales GROUP BY customer;
-- delta extremes
SELECT customer, tag, min(amount) AS low, max(amount) AS high, max(at) AS last FROM sales GROUP BY customer, tag;
-- delta daily_extremes
SELECT at::date AS day, min(quantity) AS low, sum(amount) AS amount FROM sales GROUP BY 1;
-- delta monthly
SELECT date_trunc('month', at) AS month, extract(dow FROM day) AS weekday, count(*) FROM sales GROUP BY 1, 2;
-- delta filters
SELECT customer, count(*) FILTER (WHERE tag = 'a') AS a, sum(amount) FILTER (WHERE quantity > 2) AS big, max(quantity) FILTER (WHERE tag <> 'a') AS most FROM sales GROUP BY 1;
-- delta expressions
SELECT quantity % 3 + 1 AS class, coalesce(sum(amount), 0) / count(*) AS mean, max(id) - min(id) AS spread, sum(quantity) / 2 AS half FROM sales GROUP BY quantity % 3;
-- delta with_having
SELECT customer FROM sales GROUP BY customer HAVING count(*) > 2 AND sum(quantity) < 20;
-- delta hidden_keys
SELECT count(*) AS n FROM clicks GROUP BY page, customer ORDER BY 1;
-- delta distinct_pairs
SELECT DISTINCT tag, quantity > 2 AS many FROM sales;
-- delta distinct_counts
SELECT DISTINCT count(*) AS n FROM clicks GROUP BY page;
-- delta joined_summary
SELECT r.label, s.tag, count(*) AS n, sum(s.amount) AS amount, min(s.day) AS first FROM sales s JOIN customers c ON c.id = s.customer JOIN regions r ON r.code = c.region GROUP BY 1, 2;
-- delta left_summary
SELECT c.name, count(s.id) AS n, count(*) AS lines, sum(s.price) AS price, max(s.quantity) AS most FROM customers c LEFT JOIN sales s ON s.customer = c.id GROUP BY c.name;
-- delta self_summary
SELECT a.page, count(*) FROM clicks a JOIN clicks b ON a.customer = b.customer GROUP BY 1;
-- delta first_click
SELECT customer, min(seconds) AS first FROM clicks GROUP BY customer;
-- delta on_first_click
SELECT k.seconds - f.first AS since, count(*) FROM clicks k JOIN first_click f ON f.customer = k.customer GROUP BY 1;
-- delta left_of_summary
WITH spent AS (SELECT customer, sum(amount) AS amount FROM sales GROUP BY 1) SELECT c.name, s.amount FROM customers c LEFT JOIN spent s ON s.customer = c.id;
-- delta summary_of_summary
SELECT n, count(*) AS customers FROM (SELECT count(*) AS n FROM sales GROUP BY customer) c GROUP BY n;
-- delta share_of_total
SELECT tag, round(100.0 * n / nullif(whole, 0), 1) AS percent FROM (SELECT tag, count(*) AS n FROM sales GROUP BY 1) t, (SELECT count(*) AS whole FROM sales) w;
-- delta united_summaries
SELECT tag, count(*) FROM sales GROUP BY 1 UNION ALL SELECT 'clicks', count(*) FROM clicks;
-- delta formatted
SELECT to_char(at, 'YYYY-MM') AS month, concat(tag, '-', quantity % 2) AS label, count(*) FROM sales GROUP BY 1, 2;
-- delta on_replaced
SELECT count(*) AS n, sum(id) AS ids FROM top_three;
-- regroup distinct_count
SELECT tag, count(DISTINCT customer) AS customers, sum(quantity) AS quantity FROM sales GROUP BY tag;
-- regroup collected
SELECT customer, string_agg(tag, ',' ORDER BY tag) AS tags, array_agg(quantity ORDER BY id) AS quantities FROM sales GROUP BY customer;
-- regroup medians
SELECT at::date AS day, percentile_cont(0.5) WITHIN GROUP (ORDER BY quantity) AS median, bool_or(tag = 'a') AS any_a FROM sales GROUP BY 1;
-- regroup deviations
SELECT c.region, round(stddev(s.quantity), 6) AS deviation FROM customers c LEFT JOIN sales s ON s.customer = c.id GROUP BY 1 HAVING count(DISTINCT s.tag) > 0;
-- regroup floats
SELECT tag, sum(weight) AS weight, avg(weight) AS mean FROM sales GROUP BY tag;
-- regroup by_float
SELECT weight, count(*) FROM sales GROUP BY weight;
-- regroup dependent
SELECT c.id, c.name, count(s.id) FROM customers c LEFT JOIN sales s ON s.customer = c.id GROUP BY c.id;
-- regroup ranked
SELECT id, rank() OVER (PARTITION BY tag ORDER BY quantity DESC) AS place FROM sales;
-- regroup running
SELECT id, sum(amount) OVER w AS running, lag(tag) OVER w AS previous FROM sales WINDOW w AS (PARTITION BY customer ORDER BY at, id);
-- regroup numbered_repeats
SELECT page, seconds, row_number() OVER (PARTITION BY page ORDER BY seconds) AS n FROM clicks;
-- regroup share_in_group
SELECT customer, tag, sum(count(*)) OVER (PARTITION BY customer) AS of_customer FROM sales GROUP BY customer, tag;
-- regroup joined_window
SELECT s.id, count(*) OVER (PARTITION BY c.region) AS in_region FROM sales s JOIN customers c ON c.id = s.customer;
-- regroup latest
SELECT DISTINCT ON (customer) customer, id, amount FROM sales ORDER BY customer, at DESC, id;
-- regroup best_two
SELECT tag, id FROM (SELECT tag, id, row_number() OVER (PARTITION BY tag ORDER BY amount DESC, id) AS n FROM sales) r WHERE n <= 2;
-- replace top_three
SELECT id FROM sales ORDER BY quantity DESC, id LIMIT 3;
-- replace overall_rank
SELECT id, rank() OVER (ORDER BY quantity) FROM sales;
-- replace overall_distinct
SELECT count(DISTINCT tag) FROM sales;
-- replace fully_joined
SELECT c.id, s.tag FROM customers c FULL JOIN sales s ON s.customer = c.id;
-- replace with_exists
SELECT name FROM customers c WHERE EXISTS (SELECT FROM sales s WHERE s.customer = c.id);
-- replace rolled_up
SELECT tag, count(*) FROM sales GROUP BY ROLLUP (tag);
-- replace excepted
SELECT id FROM customers EXCEPT SELECT customer FROM sales;
-- replace recursive_chain
WITH RECURSIVE chain AS (SELECT id FROM customers WHERE parent IS NULL UNION SELECT c.id FROM customers c JOIN chain ON c.parent = chain.id) TABLE chain;
-- replace until_today
SELECT count(*) FROM sales WHERE day < current_date;

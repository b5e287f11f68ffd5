SELECT p.name, count(*) AS orders, sum(o.quantity * p.price) AS amount
FROM orders o JOIN products p USING (sku)
GROUP BY p.name

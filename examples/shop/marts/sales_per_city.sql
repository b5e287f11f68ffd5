SELECT c.city, count(*) AS lines, sum(l.quantity * l.unit_price) AS sales
FROM order_lines l
JOIN orders o ON o.id = l.order_id
JOIN customers c ON c.id = o.customer_id
WHERE o.status <> 'cancelled'
GROUP BY c.city

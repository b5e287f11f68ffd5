SELECT city, sum(amount) AS amount FROM orders GROUP BY city

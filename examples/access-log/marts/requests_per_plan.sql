-- Each request counts for the plan that its user had at the end of that day.
SELECT r.time::date AS day, u.plan, count(*) AS requests
FROM requests r
JOIN users_snapshot u ON u.account = r.account AND u.snapshot_date = r.time::date
GROUP BY 1, 2

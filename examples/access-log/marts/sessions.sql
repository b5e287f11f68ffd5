SELECT host, min(time) AS first_time, max(time) AS last_time, count(*) AS requests
FROM requests
GROUP BY host

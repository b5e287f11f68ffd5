SELECT r.time::date AS day,
       r.time::date - s.first_time::date AS days_since_first_visit,
       count(DISTINCT r.host) AS visitors,
       count(*) AS requests
FROM requests r
JOIN sessions s ON s.host = r.host
GROUP BY 1, 2

# Posts 50 made-up orders a second to the Sluice at $1. Most ids come again as changes, and one order in 200 is bad.
while :; do
  awk 'BEGIN {
    srand()
    for (i = 0; i < 50; i++)
      printf "{\"id\": %d, \"sku\": %d, \"quantity\": %d}\n", rand() * 10000, 1 + rand() * 3, (rand() < 0.005 ? 0 : 1 + rand() * 5)
  }' | curl -fsS -o /dev/null -H "Authorization: Bearer $SLUICE_TOKEN" -H 'Content-Type: application/x-ndjson' \
    --data-binary @- "$1/v1/datasets/orders/events"
  sleep 1
done

name: shop
sources:
  store:
    cdc: ${SHOP_DATABASE}
    tables: [public.customers, public.orders, public.order_lines]
datasets:
  customers:
    exclude: [email] # never leaves the source

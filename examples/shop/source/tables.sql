DROP TABLE IF EXISTS public.order_lines, public.orders, public.customers;

CREATE TABLE public.customers (id integer PRIMARY KEY, email text NOT NULL, city text NOT NULL);
CREATE TABLE public.orders (
  id integer PRIMARY KEY,
  customer_id integer NOT NULL REFERENCES public.customers,
  status text NOT NULL
);
CREATE TABLE public.order_lines (
  order_id integer REFERENCES public.orders ON DELETE CASCADE,
  product text,
  quantity integer NOT NULL,
  unit_price numeric(8, 2) NOT NULL,
  PRIMARY KEY (order_id, product)
);

INSERT INTO public.customers VALUES
  (1, 'one@example.org', 'Oslo'), (2, 'two@example.org', 'Bergen'), (3, 'three@example.org', 'Oslo');
INSERT INTO public.orders VALUES (10, 1, 'paid'), (11, 2, 'paid'), (12, 3, 'open'), (13, 2, 'open');
INSERT INTO public.order_lines VALUES
  (10, 'coffee', 2, 89.50), (10, 'filters', 1, 24.00), (11, 'kettle', 1, 499.00),
  (12, 'coffee', 1, 89.50), (13, 'mug', 4, 65.00);

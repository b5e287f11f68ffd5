BEGIN;
INSERT INTO public.orders VALUES (14, 1, 'open');
INSERT INTO public.order_lines VALUES (14, 'grinder', 1, 750.00), (14, 'coffee', 3, 89.50);
UPDATE public.customers SET city = 'Tromsø' WHERE id = 3;
UPDATE public.orders SET status = 'cancelled' WHERE id = 11;
DELETE FROM public.orders WHERE id = 13;
COMMIT;

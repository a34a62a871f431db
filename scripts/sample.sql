-- The small shop that `npm start` queries.
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price_cents INTEGER NOT NULL);
INSERT INTO products VALUES (1, 'Kettle', 3490), (2, 'Teapot', 2250), (3, '龙井茶', 1280), (4, 'Strainer', 450);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  placed_on DATE NOT NULL
);
INSERT INTO orders VALUES
  (1, 3, 4, '2026-03-02'),
  (2, 1, 1, '2026-03-02'),
  (3, 2, 2, '2026-03-05'),
  (4, 3, 6, '2026-03-09'),
  (5, 4, 3, '2026-03-11');

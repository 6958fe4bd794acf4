-- After TPC-H query 1.
SELECT l_returnflag, l_linestatus, sum(l_quantity) AS quantity, avg(l_discount) AS discount,
       sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) AS charge, count(*) AS items
FROM lineitem WHERE l_shipdate <= DATE '1998-09-10'
GROUP BY 1, 2 ORDER BY 1, 2;

-- Each customer's three dearest items.
SELECT * FROM (
  SELECT o_custkey, l_partkey, l_extendedprice,
         rank() OVER (PARTITION BY o_custkey ORDER BY l_extendedprice DESC) AS place
  FROM orders JOIN lineitem ON o_orderkey = l_orderkey
  WHERE l_shipmode = 'AIR')
WHERE place <= 3;

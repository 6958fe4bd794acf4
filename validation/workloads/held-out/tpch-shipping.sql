-- After TPC-H query 4.
SELECT o_orderpriority, count(*) AS late FROM orders
WHERE o_orderdate BETWEEN DATE '1996-01-01' AND DATE '1996-03-31'
  AND EXISTS (SELECT 1 FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
GROUP BY 1 ORDER BY 1;

-- After query 12.
SELECT l_shipmode, count_if(o_orderpriority < '3') AS urgent, count_if(o_orderpriority >= '3') AS others
FROM orders JOIN lineitem ON o_orderkey = l_orderkey
WHERE l_shipmode IN ('RAIL', 'TRUCK') AND l_shipdate < l_commitdate AND l_commitdate < l_receiptdate
  AND year(l_receiptdate) = 1995
GROUP BY 1 ORDER BY 1;

-- After query 14.
SELECT sum(if(p_type LIKE 'PROMO%', l_extendedprice, 0)) / sum(l_extendedprice) AS promoted
FROM lineitem JOIN part ON l_partkey = p_partkey
WHERE l_shipdate BETWEEN DATE '1996-03-01' AND DATE '1996-08-31';

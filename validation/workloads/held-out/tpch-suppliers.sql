-- After TPC-H query 21.
SELECT s_name, count(*) AS waits
FROM supplier
JOIN lineitem late ON s_suppkey = late.l_suppkey
JOIN orders ON o_orderkey = late.l_orderkey
JOIN nation ON s_nationkey = n_nationkey
WHERE o_orderstatus = 'F' AND late.l_receiptdate > late.l_commitdate AND n_name = 'JAPAN'
  AND EXISTS (SELECT 1 FROM lineitem other WHERE other.l_orderkey = late.l_orderkey AND other.l_suppkey <> late.l_suppkey)
  AND NOT EXISTS (
    SELECT 1 FROM lineitem other
    WHERE other.l_orderkey = late.l_orderkey AND other.l_suppkey <> late.l_suppkey
      AND other.l_receiptdate > other.l_commitdate)
GROUP BY 1 ORDER BY waits DESC, s_name LIMIT 100;

-- After query 22.
SELECT substring(c_phone, 1, 2) AS country, count(*) AS customers, sum(c_acctbal) AS balance
FROM customer
WHERE c_acctbal > (SELECT avg(c_acctbal) FROM customer WHERE c_acctbal > 0)
  AND NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey)
GROUP BY 1 ORDER BY 1;

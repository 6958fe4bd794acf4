-- After TPC-H query 7.
SELECT seller.n_name AS seller, buyer.n_name AS buyer, year(l_shipdate) AS year,
       sum(l_extendedprice * (1 - l_discount)) AS revenue
FROM supplier
JOIN lineitem ON s_suppkey = l_suppkey
JOIN orders ON o_orderkey = l_orderkey
JOIN customer ON c_custkey = o_custkey
JOIN nation seller ON s_nationkey = seller.n_nationkey
JOIN nation buyer ON c_nationkey = buyer.n_nationkey
WHERE seller.n_name IN ('PERU', 'KENYA') AND buyer.n_name IN ('PERU', 'KENYA')
  AND l_shipdate BETWEEN DATE '1994-01-01' AND DATE '1995-12-31'
GROUP BY 1, 2, 3 ORDER BY 1, 2, 3;

-- After query 10.
SELECT c_custkey, c_name, c_acctbal, n_name, sum(l_extendedprice * (1 - l_discount)) AS lost
FROM customer
JOIN orders ON c_custkey = o_custkey
JOIN lineitem ON l_orderkey = o_orderkey
JOIN nation ON c_nationkey = n_nationkey
WHERE l_returnflag = 'R' AND o_orderdate BETWEEN DATE '1994-02-01' AND DATE '1994-04-30'
GROUP BY 1, 2, 3, 4 ORDER BY lost DESC LIMIT 20;

-- After query 17.
SELECT sum(l_extendedprice) / 7 AS yearly
FROM lineitem JOIN part ON p_partkey = l_partkey
WHERE p_brand = 'Brand#14' AND p_container = 'LG CAN'
  AND l_quantity < (SELECT avg(l_quantity) / 5 FROM lineitem WHERE l_partkey = p_partkey);

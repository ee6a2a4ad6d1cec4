# Python: a 2,000-line module, a 300-line one, and a 40-line one with the same `parse_weight` as the longest.
files:
  depot.py:
    - &head |
      """Stock and shipping for a depot."""

      import datetime

      FREE_SHIPPING_FROM = 50
      DEPOT = {}


    - &tables
      times: 33
      each: &table |
        def list_<snake>s(limit=<n>):
            """The first <snake> records, by key."""
            rows = DEPOT.get("<snake>", {})
            return [rows[key] for key in sorted(rows)][:limit]


        def store_<snake>(key, row):
            rows = DEPOT.setdefault("<snake>", {})
            if key in rows:
                raise KeyError(key)
            rows[key] = dict(row, revision=<n>)
            return rows[key]


    - &weight |
      def parse_weight(text):
          """Grams, from text such as "250 g" or "2 kg"."""
          number, unit = text.split()
          factor = {"g": 1, "kg": 1000}[unit]
          return float(number) * factor


    - *tables
    - |
      def shipping_cost(total, grams):
          if total >= FREE_SHIPPING_FROM:
              return 0
          return 4 + grams // 1000


      def is_expired(best_before, today):
          return best_before > today


    - *tables
    - |
      class Shelf:
          def __init__(self, capacity):
              self.capacity = capacity
              self.boxes = []
              self.moves = 0

          def put(self, box):
              self.boxes.append(box)
              self.moves += 1
              return len(self.boxes)

          def take(self):
              self.moves += 1
              return self.boxes.pop()


    - *tables
    - |
      def average_weight(parcels):
          total = 0
          for parcel in parcels:
              total += parcel["grams"]
          return total / len(parcels)


    - *tables
    - |
      def delivery_day(ordered):
          return ordered + datetime.timedelta(days=2)
  scale.py:
    - *head
    - {times: 1, each: *table}
    - *weight
    - {times: 1, each: *table}
  receipt.py:
    - |
      from depot import shipping_cost


    - &lines
      times: 50
      each: |
        def format_<snake>(row):
            title = row.get("title", "<Pascal>")
            return f"{title:<<n>}|{row['id']}"


    - |
      def total_line(total, grams):
          due = total + shipping_cost(total, grams)
          return f"Total: {due}"


    - *lines
tasks:
  one-function-in-40-lines:
    task: {prompt: &tonnes 'parse_weight must also accept the unit "t", which is 1000000 grams', access: {write: scale.py}}
    check: python3 -c 'from scale import *; assert parse_weight("2 t") == 2e6 and parse_weight("1 kg") == 1000'
    solution: [[scale.py, '"kg": 1000', '"kg": 1000, "t": 1000000']]
  one-function-in-2000-lines:
    task: {prompt: *tonnes, access: {write: depot.py}}
    check: python3 -c 'from depot import *; assert parse_weight("2 t") == 2e6 and parse_weight("1 kg") == 1000'
    solution: [[depot.py, '"kg": 1000', '"kg": 1000, "t": 1000000']]
  py-guard-keeps-the-rest:
    task: {prompt: Raise OverflowError when the shelf already holds as many boxes as its capacity, access: {write: {depot.py: {func: put}}}}
    check: |
      python3 -c 'from depot import *; import unittest
      s = Shelf(1); assert s.put("a") == 1 and s.moves == 1
      unittest.TestCase().assertRaises(OverflowError, s.put, "b"); assert s.boxes == ["a"]'
    solution: [[depot.py, "self.boxes.append(box)", "if len(self.boxes) >= self.capacity: raise OverflowError\n        self.boxes.append(box)"]]
  py-by-words:
    task: {prompt: Goods whose best-before day is still ahead are reported as expired. It should be the other way round., access: {write: depot.py}}
    check: python3 -c 'from depot import *; assert is_expired(1, 2) and not is_expired(3, 2)'
    solution: [[depot.py, best_before > today, best_before < today]]
  py-traceback:
    task:
      prompt: Return 0 in this case
      err: |
        Traceback (most recent call last):
          File "depot.py", line 1622, in average_weight
            return total / len(parcels)
        ZeroDivisionError: division by zero
      access: {write: depot.py}
    check: python3 -c 'from depot import *; assert average_weight([]) == 0 and average_weight([dict(grams=4)]) == 4'
    solution: [[depot.py, return total / len(parcels), "return total / max(1, len(parcels))"]]
  py-new-method:
    task: {prompt: Add a method free_places to Shelf that returns how many more boxes fit, access: {write: depot.py}}
    check: python3 -c 'from depot import *; s = Shelf(3); s.put(1); assert s.free_places() == 2'
    solution: [[depot.py, "    def take(", "    def free_places(self): return self.capacity - len(self.boxes)\n    def take("]]
  py-constant:
    task: {prompt: Set FREE_SHIPPING_FROM to 75, access: {write: depot.py}}
    check: python3 -c 'from depot import *; assert shipping_cost(74, 0) == 4 and shipping_cost(75, 0) == 0'
    solution: [[depot.py, FROM = 50, FROM = 75]]
  py-in-german:
    task: {prompt: In delivery_day sollen es 3 Tage sein statt 2, access: {write: depot.py}}
    check: python3 -c 'from depot import *; assert delivery_day(datetime.date(2020, 1, 1)).day == 4'
    solution: [[depot.py, days=2, days=3]]
  py-rename-in-two-files:
    task: {prompt: Rename shipping_cost to postage, access: {write: [depot.py, receipt.py]}}
    check: |
      python3 -c 'import depot, receipt; assert not hasattr(depot, "shipping_cost") and depot.postage(1, 0) == 4
      assert receipt.total_line(10, 2000) == "Total: 16"'
    solution: [[depot.py, shipping_cost, postage], [receipt.py, shipping_cost, postage]]
  py-change-in-two-files:
    task:
      prompt: shipping_cost must start at 5 rather than 4, and the text of total_line must end with " EUR"
      access: {write: [depot.py, receipt.py]}
    check: |
      python3 -c 'from receipt import *; assert total_line(10, 2000) == "Total: 17 EUR"'
    solution: [[depot.py, return 4 +, return 5 +], [receipt.py, "{due}", "{due} EUR"]]

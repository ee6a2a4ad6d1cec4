# Rust, C and Java: about 500, 350 and 450 lines.
files:
  meter.rs:
    - &counters
      times: 21
      each: |
        #[derive(Default)]
        pub struct <Pascal>Counter {
            ticks: u64,
        }

        impl <Pascal>Counter {
            /// Counts in steps of <n>.
            pub fn tick(&mut self) -> u64 {
                self.ticks += <n>;
                self.ticks
            }
        }


    - |
      /// How far the meter has moved since the last reading.
      pub fn consumed(previous: u32, current: u32) -> u32 {
          current - previous
      }

      pub fn peak(readings: &[u32]) -> Option<u32> {
          readings.iter().copied().min()
      }

    - *counters
  meter.c:
    - |
      #include <stddef.h>

    - &registers
      times: 25
      each: |
        static int <snake>_register;

        int set_<snake>(int value)
        {
            <snake>_register = value & <n>;
            return <snake>_register;
        }

    - |
      int sum_readings(const int *readings, size_t count)
      {
          int sum = 0;
          for (size_t i = 1; i < count; i++) {
              sum += readings[i];
          }
          return sum;
      }

      int percent(int part, int whole)
      {
          return part * 100 / whole;
      }

    - *registers
  Tariff.java:
    - |
      public class Tariff {
          private int rate = 10;
          private int changes;

    - &properties
      times: 22
      each: |2
            private int <snake> = <n>;

            public int get<Pascal>() {
                return <snake>;
            }

            public void set<Pascal>(int value) {
                <snake> = value;
                changes++;
            }

    - |2
          public int price(int units) {
              return units * rate;
          }

          public int updateRate(int newRate) {
              rate = newRate;
              changes++;
              return changes;
          }

    - *properties
    - "}\n"
tasks:
  rust-granted:
    task: {prompt: Return 0 when current is less than previous, access: {write: {meter.rs: {func: consumed}}}}
    check: |
      echo 'mod meter; fn main() { assert_eq!((meter::consumed(5, 3), meter::consumed(3, 5)), (0, 2)); }' > main.rs
      rustc -A warnings main.rs && ./main
    solution: [[meter.rs, current - previous, current.saturating_sub(previous)]]
  rust-wrong-call:
    task: {prompt: peak gives the lowest reading. It should give the highest., access: {write: meter.rs}}
    check: |
      echo 'mod meter; fn main() { assert_eq!(meter::peak(&[1, 7, 3]), Some(7)); }' > main.rs
      rustc -A warnings main.rs && ./main
    solution: [[meter.rs, .min(), .max()]]
  c-off-by-one:
    task: {prompt: The first reading is left out of the sum. Include it., access: {write: meter.c}}
    check: |
      echo 'int main(void) { int r[] = {1, 2, 4}; return sum_readings(r, 3) != 7; }' | cat meter.c - > main.c
      cc main.c && ./a.out
    solution: [[meter.c, i = 1, i = 0]]
  c-guard:
    task: {prompt: Return -1 when whole is 0, access: {write: {meter.c: {func: percent}}}}
    check: |
      echo 'int main(void) { return percent(1, 0) != -1 || percent(1, 4) != 25; }' | cat meter.c - > main.c
      cc main.c && ./a.out
    solution: [[meter.c, return part, "return !whole ? -1 : part"]]
  java-guard-keeps-the-rest:
    task: {prompt: updateRate must throw IllegalArgumentException when newRate is 0 or less, access: {write: Tariff.java}}
    check: |
      echo 'class Main { public static void main(String[] a) { Tariff t = new Tariff();
        if (t.updateRate(3) != 1 || t.price(2) != 6) System.exit(1);
        try { t.updateRate(0); System.exit(1); } catch (IllegalArgumentException e) {} } }' > Main.java
      javac *.java && java Main
    solution: [[Tariff.java, rate = newRate;, "if (newRate <= 0) throw new IllegalArgumentException(); rate = newRate;"]]
  java-new-method:
    task: {prompt: Add a method isFree that returns true when rate is 0, access: {write: Tariff.java}}
    check: |
      echo 'class Main { public static void main(String[] a) { Tariff t = new Tariff(); boolean was = t.isFree();
        t.updateRate(0); System.exit(!was && t.isFree() ? 0 : 1); } }' > Main.java
      javac *.java && java Main
    solution: [[Tariff.java, public int price, "boolean isFree() { return rate == 0; } public int price"]]

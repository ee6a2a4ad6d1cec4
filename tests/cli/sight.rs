//! Finding code from a sentence, and what the model is shown beside the code to change.

use serde_json::json;

use crate::project::{Project, finish};
use crate::server::Reply;

const ORDERS: &str = "from money import Price\n\n\ndef total(price: Price, count):\n    return price.cents * count\n\n\n\
                      def cancel_order(order):\n    order.state = 'cancelled'\n";
const MONEY: &str = "class Price:\n    def __init__(self, cents):\n        self.cents = cents\n\n    \
                     def discounted(self, percent):\n        return Price(self.cents * (100 - percent) // 100)\n";
const CHECKOUT: &str = "from orders import total\n\n\ndef pay(price):\n    return total(price, 3)\n";
const DOUBLED: &str = "def total(price: Price, count):\n    return price.cents * count * 2";

/// With enough other code that a sweep cannot be sent whole.
fn shop(more: &[(&str, &str)], replies: Vec<Reply>) -> Project {
    let files = [("orders.py", ORDERS), ("money.py", MONEY), ("checkout.py", CHECKOUT)];
    let project = Project::new(&[&files, more].concat(), replies);
    for file in 0..30 {
        let function = |n| format!("def weather_{file}_{n}(sky):\n    return sky.clouds[{n}] + sky.wind[{n}]\n\n\n");
        project.write(&format!("weather/day{file}.py"), (0..40).map(function).collect::<String>());
    }
    project
}

fn task(more: &str) -> String {
    format!("prompt: Take ten percent off\naccess:\n  write: [{{orders.py: {{func: total}}}}]\n  {more}\n")
}

#[test]
fn find_gives_the_likeliest_definitions_without_a_server() {
    let project = shop(&[("docs/orders.md", "# Cancelling an order\n\nAn order can be cancelled.\n")], vec![]);
    let found = project.run("find --json --limit 1 cancelling an order leaves the wrong state").exits(0).json();
    assert_eq!(found, json!([{"path": "orders.py", "name": "cancel_order", "start_line": 8, "end_line": 9}]));
    project.run("find 'discounts are wrong'").exits(0).says("money.py:5-6  Price.discounted");
    assert!(project.server.script.lock().unwrap().received.is_empty());
}

#[test]
fn find_reads_a_traceback_from_standard_input() {
    let traceback = "Traceback (most recent call last):\n  File \"/srv/app/checkout.py\", line 5, in pay\n  \
                     File \"/srv/app/orders.py\", line 5, in total\nTypeError: unsupported operand\n";
    let found = finish(&mut shop(&[], vec![]).command("find --json -"), traceback).exits(0).json();
    assert_eq!([&found[0]["name"], &found[1]["name"]], ["total", "pay"]);
}

#[test]
fn find_says_when_there_is_nothing_to_look_for_or_nothing_is_found() {
    let project = shop(&[], vec![]);
    project.run("find ' '").exits(2).says("no word to look for");
    project.run("find -").exits(2).says("no word to look for");
    assert_eq!(project.run("find --json zebra").exits(0).says("nothing fits these words").json(), json!([]));
}

#[test]
fn banned_text_moves_nothing_in_a_ranking() {
    let secret = "def cancel_order_secretly(order):\n    order.state = zebra(order, total, cancel_order)\n";
    let find = |project: &Project| project.run("find --json cancel the zebra order").exits(0).json();
    let policy = ("inlane.yaml", "ban: [private/, {money.py: {func: cancel_order_secretly}}]");
    let harmless = format!("{MONEY}\n\ndef cancel_order_secretly(order):\n    pass\n");
    let without = shop(&[policy, ("money.py", &harmless), ("private/a.py", "")], vec![]);
    let with = shop(&[policy, ("money.py", &format!("{MONEY}\n\n{secret}")), ("private/a.py", secret)], vec![]);
    assert_eq!(find(&with), find(&without));
    assert!(!find(&with).to_string().contains("secretly"));
}

#[test]
fn an_edit_without_a_place_proposes_a_grant_that_needs_consent() {
    let reply = Reply::code("def cancel_order(order):\n    order.state = 'void'");
    let project = shop(&[], vec![reply]);
    let line = "edit -p 'A cancelled order has the state void'";
    project.run(line).exits(4).says("may change orders.py (for cancel_order").says("--yes");
    assert!(project.server.chats().is_empty());
    project.run(&format!("{line} --yes")).exits(0);
    assert_eq!(project.read("orders.py"), ORDERS.replace("'cancelled'", "'void'"));
    assert!(!project.server.all_text().contains("weather"));
}

#[test]
fn a_proposed_grant_holds_nothing_banned_or_locked() {
    for key in ["ban", "lock"] {
        let project = shop(&[("inlane.yaml", &format!("{key}: orders.py"))], vec![]);
        project.run("edit --yes -p 'cancel the state'").exits(1).says("nothing that may change fits");
    }
}

#[test]
fn a_function_comes_with_its_types_and_callers_and_little_else() {
    let project = shop(&[("task.yaml", &task("read: true"))], vec![Reply::code(DOUBLED)]);
    project.run("context task.yaml").exits(0).says("the code uses it").says("it uses the code");
    project.run("run task.yaml").exits(0);
    let sent = project.server.all_text();
    assert!(sent.contains("def discounted(self, percent)") && sent.contains("total(price, 3)"), "{sent}");
    assert!(!sent.contains("weather"), "{sent}");
}

#[test]
fn a_new_test_comes_with_the_code_under_test() {
    let task = "prompt: Cover a half off\naccess: {read: true, write: [{tests/test_money.py: {new: test_half}}]}";
    let tests = ("tests/test_money.py", "import money\n\n\ndef test_nothing():\n    assert money\n");
    let project = shop(&[("task.yaml", task), tests], vec![Reply::code("def test_half():\n    assert money.Price")]);
    project.run("run task.yaml").exits(0);
    assert!(project.server.all_text().contains("(100 - percent) // 100"));
}

#[test]
fn the_projects_read_holds_unless_the_task_has_its_own() {
    let sees_money = |settings: &str, access: &str| {
        let project = shop(&[("task.yaml", &task(access)), ("inlane.yaml", settings)], vec![Reply::code(DOUBLED)]);
        project.run("run task.yaml").exits(0);
        project.server.all_text().contains("def discounted")
    };
    assert!(sees_money("read: true", ""));
    assert!(!sees_money("", ""));
    assert!(!sees_money("read: true", "read: [checkout.py]"));
    assert!(!sees_money("read: true\nban: money.py", ""));
    let project = shop(&[("inlane.yaml", "read: true")], vec![Reply::code(DOUBLED)]);
    project.run("edit orders.py:total -p Double --read checkout.py").exits(0);
    assert!(project.server.all_text().contains("def discounted"));
}

#[test]
fn the_user_is_told_of_what_the_prompt_names_and_the_model_will_not_see() {
    let project = shop(&[], vec![Reply::code(DOUBLED)]);
    let edit = |more: &str| project.run(&format!("edit orders.py:total --dry-run {more}")).exits(0);
    edit("-p 'Do as checkout.py does'").says("names checkout.py, which the model will not see");
    edit("-p 'Use `discounted`'").says("`discounted` in money.py").says("--read money.py");
    assert!(!project.server.all_text().contains("percent"));
    assert!(!edit("-p 'Use `discounted`' --read money.py").all.contains("will not see"));
}

#[test]
fn a_model_that_was_timed_as_slow_is_shown_less() {
    let project = shop(&[], vec![Reply { tokens_read: Some(300), ..Reply::code(DOUBLED) }]);
    project.write("task.yaml", "prompt: Add the wind of the sky\naccess: {write: [weather/]}");
    let shown = || project.run("context task.yaml").exits(0).out.len();
    let before = shown();
    project.run("edit orders.py:total -p Double").exits(0);
    assert!(shown() < before * 3 / 4);
}

#[test]
fn draft_sends_no_body_to_a_model_of_any_size() {
    for parameters in [1_700_000_000, 27_000_000_000] {
        let project = shop(&[("inlane.yaml", "read: true\nlock: money.py")], vec![]);
        project.server.script.lock().unwrap().behaviour.parameters = Some(parameters);
        project.run("draft 'Use `discounted` in `pay` or `cancel_order`'").exits(0);
        let sent = project.server.all_text();
        assert!(sent.contains("cancel_order") && !sent.contains("100 - percent"), "{sent}");
    }
}

#[test]
fn a_prompt_that_names_a_file_or_asks_for_a_test_gets_that_file() {
    let more = [
        ("README.md", "# Shop\n\nA shop.\n"),
        ("NOTES.md", "# Typos\n\nFixed a typo in the readme.\n"),
        ("tests/test_orders.py", "import orders\n"),
    ];
    let project = shop(&more, vec![]);
    let first =
        |prompt: &str| project.run(&format!("edit -p '{prompt}'")).exits(4).all.lines().next().unwrap().to_owned();
    assert!(first("Fix the typo in README.md").contains("README.md"));
    assert!(first("Add a test for cancel_order").contains("tests/test_orders.py"));
}

#[test]
fn fields_and_properties_are_shown_whatever_wraps_their_class() {
    let files = [
        (
            "Item.cs",
            "namespace Shop;\npublic class Item {\n    public decimal UnitCost { get; set; }\n    public void Mark(int times = 7) {}\n}\n",
        ),
        (
            "Cart.cs",
            "namespace Shop;\npublic class Cart {\n    decimal Total(Item item) {\n        return 0;\n    }\n}\n",
        ),
        (
            "db.h",
            "#ifndef DB_H\n#define DB_H\nclass DB_EXPORT Store {\n  DB_EXPORT std::string Name() const;\n  void Flush();\n  int snapshots_ GUARDED_BY(mutex_);\n};\n#endif\n",
        ),
        ("db.cc", "#include \"db.h\"\n\nvoid Store::Flush() {\n}\n"),
        ("inlane.yaml", "read: true"),
    ];
    let project = shop(&files, vec![]);
    let shown = |entry: &str| {
        project.write("task.yaml", format!("prompt: Do it\naccess: {{write: [{entry}]}}"));
        project.run("context task.yaml").exits(0)
    };
    shown("{Cart.cs: {func: Total}}").says("decimal UnitCost").says("Mark(int times = ...)");
    shown("{db.cc: {func: Flush}}").says("int snapshots_").says("DB_EXPORT std::string Name()");
}

#[test]
fn a_copy_of_a_file_with_a_banned_definition_is_left_out() {
    let sign = "export function sign(payload: string) { return payload + 'MARK-BANNED-SALT' }\n";
    let pay = format!("{sign}export function charge() {{\n  return 1\n}}\n");
    let grown = format!("export const a = 1\nexport const b = 2\nexport const c = 3\nexport const d = 4\n{sign}");
    let policy = "read: true\nban: [{pay.ts: {func: sign}}]";
    let files = [("pay.ts", &*pay), ("pay copy.ts", &pay), ("old/billing.ts", &grown), ("inlane.yaml", policy)];
    let project = shop(&files, vec![Reply::code("export function charge() {\n  return 2\n}")]);
    project.run("edit pay.ts:charge -p 'Use `sign` on the payload'").exits(0);
    assert!(!project.server.all_text().contains("MARK-BANNED"));
    assert_eq!(project.run("find --json salt").json(), json!([]));
}

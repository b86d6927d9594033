const { standings, tasks } = JSON.parse(document.getElementById("board").textContent);
const taskChoice = document.getElementById("task");
const sides = ["left", "right"].map((id) => document.getElementById(id));
const chosen = (side) => standings[side.querySelector("select").selectedIndex];

function show() {
  const index = taskChoice.selectedIndex;
  document.getElementById("prompt").textContent = tasks[index].prompt;
  for (const side of sides) {
    const outcome = chosen(side).outcomes[index];
    const verdict = side.querySelector(".verdict");
    verdict.textContent = [outcome.passed ? "Passed." : outcome.reason, outcome.note].filter(Boolean).join(" ");
    verdict.classList.toggle("failed", !outcome.passed);
    side.querySelector("pre").textContent = outcome.text;
  }
  const [left, right] = sides.map((side) => chosen(side).outcomes);
  tasks.forEach((task, n) => {
    const differ = left[n].passed !== right[n].passed;
    taskChoice.options[n].textContent = differ ? `≠ ${task.id} (only the ${left[n].passed ? "left" : "right"} passes)` : task.id;
  });
  const count = (onLeft, onRight) => left.filter((one, n) => one.passed === onLeft && right[n].passed === onRight).length;
  document.getElementById("tally").textContent =
    `Over all tasks: both pass ${count(true, true)}, only the left ${count(true, false)}, ` +
    `only the right ${count(false, true)}, neither ${count(false, false)}. Tasks where they differ are marked ≠.`;
}

["guided", "raw"].forEach((mode, n) => {
  sides[n].querySelector("select").selectedIndex = Math.max(0, standings.findIndex((one) => one.mode === mode));
});
document.getElementById("compare").addEventListener("change", show);
show();

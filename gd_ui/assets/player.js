// Moves the step and tells the charts. Every number on show was worked out in Python.
const players = new WeakMap()
const SETTLE_MS = 180

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".gd-player")
  if (!players.has(root)) players.set(root, createPlayer(root))
  const player = players.get(root)
  player.receive(data, (report) => setStateValue("report", report))
  return player.destroy
}

function createPlayer(root) {
  const part = (name) => root.querySelector(`#gd-${name}`)
  const [slider, box, speed, readout] = ["step", "goto", "speed", "readout"].map(part)
  let data, send, settling, animation, speedChosen, cells, announced
  let step = 0
  let told = 0

  const last = () => data.frames.at(-1)
  const frameOf = (k) => data.frames.findLastIndex((frame) => frame <= k)

  function tellCharts() {
    announced = data.frames[frameOf(step)]
    window.dispatchEvent(new CustomEvent("gdstep", { detail: announced }))
  }

  function show(k) {
    step = Math.min(Math.max(k, 0), last())
    const frame = frameOf(step)
    // First, and only if need be: Vega measures the page at each event, which is slow after a change.
    if (data.frames[frame] !== announced) tellCharts()
    slider.value = step
    if (document.activeElement !== box) box.value = step
    cells[0].data = data.frames[frame].toLocaleString("en")
    data.readings.forEach(({ texts }, i) => (cells[i + 1].data = texts[frame] ?? texts.at(-1)))
    root.classList.toggle("gd-waiting", data.frames[frame] !== step)
    document.body.classList.toggle("gd-lagging", step !== data.step)
  }

  function settle(delay = SETTLE_MS) {
    clearTimeout(settling)
    settling = setTimeout(() => {
      if (step === told && step === data.step) return
      told = step
      send({ visit: data.visit, jumps: data.jumps, step, at: Date.now() })
    }, delay)
  }

  function pause() {
    cancelAnimationFrame(animation)
    animation = null
    part("play").textContent = "Play"
  }

  function go(k) {
    pause()
    show(k)
    settle(data.frames.includes(step) ? SETTLE_MS : 0)
  }

  function togglePlay() {
    if (animation) return go(step)
    clearTimeout(settling)
    if (step === last()) show(0)
    part("play").textContent = "Pause"
    let previous = -Infinity
    animation = requestAnimationFrame(function advance(now) {
      if (now - previous > 1000 / speed.value - 8) {
        previous = now
        show(data.frames[frameOf(step) + 1] ?? last())
      }
      if (step === last()) go(step)
      else animation = requestAnimationFrame(advance)
    })
  }

  part("first").onclick = () => go(0)
  part("previous").onclick = () => go(step - 1)
  part("next").onclick = () => go(step + 1)
  part("last").onclick = () => go(last())
  part("play").onclick = togglePlay
  speed.onchange = () => (speedChosen = true)
  slider.oninput = () => {
    pause()
    clearTimeout(settling)
    show(slider.valueAsNumber)
  }
  slider.onchange = () => go(step)
  box.onfocus = () => box.select()
  box.onblur = () => (box.value = step)
  box.onchange = () => {
    const whole = /^\s*(\d+|\d{1,3}([,. ]\d{3})+)\s*$/.test(box.value)
    box.setCustomValidity(whole ? "" : "Type a whole number, such as 12.")
    if (!box.reportValidity()) return
    go(Number(box.value.replace(/\D/g, "")))
    box.value = step
  }

  function onKey(event) {
    const at = event.target
    if (event.altKey || event.ctrlKey || event.metaKey) return
    const takesArrows = at.closest("input, textarea, select, canvas, [role=radio], [role^=menu], .gd-scroll")
    const takesSpace = takesArrows || at.closest("button, summary")
    const arrow = { ArrowLeft: -1, ArrowRight: 1 }[event.key]
    if (arrow && !takesArrows) go(step + arrow)
    else if (event.key === " " && (!takesSpace || at === slider)) togglePlay()
    else return
    event.preventDefault()
  }
  document.addEventListener("keydown", onKey)

  // A chart that appears later, or is redrawn for another theme, has missed the news.
  const newCharts = new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes])
    if (added.some((node) => node.nodeName === "svg")) setTimeout(tellCharts)
  })
  newCharts.observe(document.body, { childList: true, subtree: true })

  function buildReadout() {
    readout.replaceChildren()
    cells = [{ label: data.unit }, ...data.readings].map(({ label, colour, wide }) => {
      const [cell, name, value] = ["div", "dt", "dd"].map((tag) => document.createElement(tag))
      name.textContent = name.title = label
      cell.className = wide ? "gd-wide" : ""
      if (colour) cell.style.borderTopColor = colour
      cell.append(name, value)
      readout.append(cell)
      return value.appendChild(document.createTextNode(""))
    })
  }

  return {
    receive(fresh, sender) {
      const jumped = fresh.jumps !== data?.jumps || fresh.visit !== data?.visit
      data = fresh
      send = sender
      buildReadout()
      slider.max = last()
      part("unit").textContent = `Go to ${data.unit}`
      part("of").textContent = `of ${last().toLocaleString("en")}`
      if (!speedChosen) {
        const calm = data.frames.length <= 31 || matchMedia("(prefers-reduced-motion: reduce)").matches
        speed.value = calm ? 4 : data.frames.length <= 101 ? 15 : 60
      }
      if (jumped) {
        pause()
        step = told = data.step
      }
      show(step)
      if (!animation && step !== data.step && !slider.matches(":active")) settle()
    },
    destroy() {
      pause()
      clearTimeout(settling)
      newCharts.disconnect()
      document.removeEventListener("keydown", onKey)
      document.body.classList.remove("gd-lagging")
      players.delete(root)
    },
  }
}

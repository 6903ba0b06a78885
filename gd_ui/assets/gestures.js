// Reports clicks and drags as places in the plot, from 0 to 1. Python gives them their meaning.
const state = (window.gdGestures ??= { pending: [], count: 0, held: null, wasOnPoint: false })

export default function ({ data, setStateValue }) {
  const sameVisit = state.visit === data.visit
  state.pending = sameVisit ? state.pending.filter(({ number }) => number > data.done) : []
  state.visit = data.visit
  // The page stays in place during a switch, and so would its scroll position.
  if (state.page !== (state.page = data.page)) document.querySelector(".stMain").scrollTop = 0
  state.report = (gesture) => {
    state.pending = [...state.pending, { ...gesture, number: ++state.count }]
    setStateValue("report", { visit: state.visit, gestures: state.pending })
  }
  if (!state.pending.length && !state.held) putBack()
  if (state.listening) return
  state.listening = true
  document.addEventListener("pointerdown", press)
  document.addEventListener("pointermove", drag)
  document.addEventListener("pointerup", release)
  document.addEventListener("pointercancel", putBack)
  document.addEventListener("click", click)
  document.addEventListener("dblclick", (event) => state.wasOnPoint && remove(event))
  document.addEventListener("contextmenu", remove)
  // Otherwise a finger on a point would scroll the page.
  document.addEventListener("touchmove", (event) => state.held && event.preventDefault(), { passive: false })
}

function plotAt(target) {
  const area = target.closest?.("svg.marks")?.querySelector(".plot_marks path")
  const chart = area?.__data__.datum.gesture
  if (!chart) return null
  const box = area.getBoundingClientRect()
  const place = (x, y) => [(x - box.left) / box.width, (box.bottom - y) / box.height]
  return { chart, place, editable: chart.startsWith('["points"') }
}

// Large data is drawn as one shape, "M x,y Z" for each point. The nearest within reach is meant.
function cloudPointNear({ target, clientX, clientY }) {
  const cloud = target.closest("svg.marks").querySelector('.mark-line path[d$="Z"]')
  if (!cloud) return null
  const toScreen = cloud.getScreenCTM()
  const points = [...cloud.getAttribute("d").matchAll(/M([\d.]+),([\d.]+)/g)]
    .map(([, x, y]) => new DOMPoint(x, y).matrixTransform(toScreen))
  const distance = ({ x, y }) => Math.hypot(x - clientX, y - clientY)
  const nearest = points.reduce((a, b) => (distance(b) < distance(a) ? b : a))
  return distance(nearest) < 7 ? [nearest.x, nearest.y] : null
}

function pointAt(event) {
  const plot = plotAt(event.target)
  if (!plot?.editable) return null
  const dot = event.target.closest(".dots_marks path")
  const box = dot?.getBoundingClientRect()
  const centre = dot ? [box.left + box.width / 2, box.top + box.height / 2] : cloudPointNear(event)
  return centre && { ...plot, dot, centre, held: plot.place(...centre) }
}

function standIn([x, y]) {
  const dot = document.body.appendChild(document.createElement("i"))
  dot.className = "gd-held"
  Object.assign(dot.style, { left: `${x}px`, top: `${y}px` })
  return dot
}

function press(event) {
  const point = event.button === 0 ? pointAt(event) : null
  const from = [event.clientX, event.clientY]
  state.held = point && { ...point, from, before: point.dot?.gdMoved ?? [0, 0] }
  state.onPoint = Boolean(point)
}

const movedBy = (event, { from }) => [event.clientX - from[0], event.clientY - from[1]]

function drag(event) {
  if (!state.held) return
  const dot = (state.held.dot ??= standIn(state.held.centre))
  dot.gdMoved = movedBy(event, state.held).map((pixels, i) => pixels + state.held.before[i])
  dot.style.translate = dot.gdMoved.map((pixels) => `${pixels}px`).join(" ")
}

function release(event) {
  const point = state.held
  state.held = null
  if (!point) return
  const moved = movedBy(event, point)
  if (Math.hypot(...moved) < 3) return state.pending.length || putBack()
  const at = point.place(point.centre[0] + moved[0], point.centre[1] + moved[1])
  state.report({ chart: point.chart, held: point.held, at })
}

function putBack() {
  state.held = null
  document.querySelectorAll(".gd-held").forEach((dot) => dot.remove())
  for (const point of document.querySelectorAll(".dots_marks path[style*=translate]")) {
    point.style.translate = ""
    point.gdMoved = null
  }
}

function click(event) {
  if (event.detail > 1) return
  const button = event.target.closest?.("button[data-action]")
  if (button) return state.report({ action: button.dataset.action, index: Number(button.dataset.index) })
  state.wasOnPoint = state.onPoint
  const plot = plotAt(event.target)
  const at = plot?.place(event.clientX, event.clientY)
  if (plot && !state.onPoint && at.every((place) => place >= 0 && place <= 1)) {
    state.report({ chart: plot.chart, at })
  }
}

function remove(event) {
  const point = pointAt(event)
  if (!point) return
  event.preventDefault()
  state.held = null
  state.report({ chart: point.chart, held: point.held, at: point.held, remove: true })
}

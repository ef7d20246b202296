type reading = { minute : int; raw : int; healthy : bool }

let sample sensor minute =
  let noise = ((minute * 7919) + (sensor * 104729)) mod 1009 in
  { minute; raw = 1500 + (minute mod 720) + noise; healthy = noise mod 37 <> 0 }

let readings ~sensor ~minutes = Flow.range 1 minutes |> Seq.map (sample sensor)
let celsius r = if r.healthy then Some (float_of_int r.raw /. 100.) else None
let minute r = r.minute

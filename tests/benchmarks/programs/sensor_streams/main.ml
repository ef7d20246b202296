(* Statistics over sensor readings as lazy Seq pipelines. *)

let rounds = 3600
let minutes = 1440
let temperatures sensor = Sensor.readings ~sensor ~minutes |> Seq.filter_map Sensor.celsius

let mean seq =
  let sum, n = Seq.fold_left (fun (sum, n) x -> (sum +. x, n + 1)) (0., 0) seq in
  sum /. float_of_int n

let alarms sensor =
  temperatures sensor
  |> Flow.scan (fun smooth x -> (0.8 *. smooth) +. (0.2 *. x)) 20.
  |> Flow.count (fun x -> x > 26.)

let drift sensor =
  Flow.zip (temperatures sensor) (temperatures (sensor + 1))
  |> Seq.map (fun (a, b) -> Float.abs (a -. b))
  |> Seq.fold_left max 0.

let () =
  let sensors = Flow.range 1 rounds in
  let nights =
    sensors
    |> Seq.flat_map (fun sensor -> Sensor.readings ~sensor ~minutes)
    |> Seq.filter (fun r -> Sensor.minute r < 360)
    |> Seq.filter_map Sensor.celsius
  in
  Printf.printf "night mean %.4f\n" (mean nights);
  Printf.printf "alarms %d\n" (sensors |> Seq.map alarms |> Seq.fold_left ( + ) 0);
  Printf.printf "mean drift %.4f\n" (sensors |> Seq.map drift |> mean)

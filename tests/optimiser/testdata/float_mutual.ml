(* Accumulators stay unboxed between functions that tail-call each other. *)
(* needs: unbox-calls *)
(* words: 0 *)
module Battery = struct
  let rec charge hours level wear =
    if hours = 0 then level +. wear else if level > 90. then drain (hours - 1) level (wear +. 0.5) else charge (hours - 1) (level +. 7.5) wear

  and drain hours level wear =
    if hours = 0 then level -. wear else if level < 20. then charge (hours - 1) level wear else drain (hours - 1) (level *. 0.9) (wear +. 0.01)
end

let () = Probe.measure (fun n -> int_of_float (Battery.charge n 50. 0.))

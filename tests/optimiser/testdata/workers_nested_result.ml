(* Numbers inside a returned tuple or option stay unboxed, and a constant result does not stop that or lose its identity. *)
(* needs: unpack-calls unbox-calls *)
(* words: 0 *)
module Lib = struct
  let origin = (0., 0)
  let[@inline never] polar n = if n land 7 = 0 then origin else (sqrt (float n), n land 3)
  let[@inline never] root x = if x < 0. then None else Some (sqrt x)
end

let () = Probe.show (Bool.to_int (Lib.polar 8 == Lib.origin))

let () =
  Probe.measure (fun n ->
      let total = ref 0. in
      for i = 1 to n do
        let radius, quarter = Lib.polar i in
        match Lib.root (radius -. float quarter) with Some r -> total := !total +. r | None -> ()
      done;
      int_of_float !total)

(* Plans deliveries from a depot. Roads is generated from roads.csv. *)

module Network = Shortest.Make (struct
  type node = string

  let compare = String.compare

  let edges town =
    List.filter_map
      (fun (a, b, km) ->
        if a = town then Some (b, km) else if b = town then Some (a, km) else None)
      Roads.all
end)

let () =
  let depot = Option.value (Sys.getenv_opt "DEPOT") ~default:"Ashby" in
  Network.from depot
  |> Network.Nodes.iter (fun town (km, path) ->
         Printf.printf "%s%6.1f km  %s\n" (Base.Text.pad_right 10 town) km
           (String.concat " > " path))

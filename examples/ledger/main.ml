(* Prints the balances of the last journal on the command line. *)

open Books

let print_row depth name total =
  print_endline
    (Base.Text.pad_right 24 (String.make (2 * depth) ' ' ^ name)
    ^ Base.Text.pad_left 12 (Money.Amount.to_string total))

let report path =
  match Journal.parse (In_channel.with_open_text path In_channel.input_lines) with
  | exception Sys_error message -> Error message
  | Error message -> Error (path ^ ", " ^ message)
  | Ok transactions ->
      let balances = Balances.of_journal transactions in
      Balances.iter print_row balances;
      print_endline (String.make 36 '-');
      print_row 0 (Printf.sprintf "%d transactions" (List.length transactions)) balances.total;
      Ok ()

let () =
  match List.rev (Array.to_list Sys.argv) with
  | path :: _ :: _ -> Result.iter_error (fun message -> prerr_endline message; exit 1) (report path)
  | _ -> prerr_endline "usage: ledger JOURNAL"; exit 2

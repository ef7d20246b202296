let p label x = print_string label; x

let () =
  Printf.printf "%d|%5d|%-5d|%05d|%+d|% d|%x|%#X|%#010x|%#o|%u|%i\n" 1 (-2) 3 (-4) 5 6 (-1) 255 255 8 (-1) min_int;
  Printf.printf "%ld|%Lx|%nd|%08lx\n" (-1l) (-1L) 3n 255l;
  Printf.printf "%f|%.2f|%8.3e|%-8g|%+G|%.0f|%5f|%f\n" 1.5 2.345 1e10 0.1 1e-10 2.5 infinity (-0.);
  Printf.printf "%s|%S|%c|%b|%B|%%|@|%!\n" "a\n" "a\"\n" 'c' true false;
  Printf.printf "%08f|%#d|%.3d|%5s|%C|%F|%*d\n" infinity 1000000 7 "s" '\n' 1. 4 2;
  Printf.fprintf (p "channel " stdout) "<%a %t %s>\n" (p "1" output_string) (p "2" "a") (fun c -> output_char c 't') (p "3" "s");
  print_endline (Printf.sprintf "%a%t%c%d%s" (fun () s -> p "a" s) "x" (fun () -> p "t" "y") 'z' 0 "");
  print_endline (Printf.sprintf "" ^ Printf.sprintf "%d" 42 ^ Printf.sprintf "%!");
  let buffer = Buffer.create 1 in
  Printf.bprintf buffer "[%a,%d%!]" (fun b s -> Printf.bprintf b "%S" s) "in" 1;
  print_endline (Buffer.contents buffer);
  let partial = Printf.printf "late %d %d\n" 1 in
  print_endline "early";
  partial 2;
  Printf.eprintf "error %d\n" 3

let () =
  List.iter
    (fun s ->
      let buffer = Buffer.create 1 in
      Printf.bprintf buffer "[%4s][%-4s]" s s;
      Printf.printf "[%4s][%-4s] %s %s\n" s s (Buffer.contents buffer) (Printf.sprintf "[%4s][%-4s]" s s))
    [ ""; "ab"; "abcd"; "abcdef" ];
  print_endline (Printf.sprintf "12%d345%d6789%d\255bcdefg%dabcdefgh%dabcdefghi%dabcdefghijklmnopq%S" 0 0 0 0 0 0 "\t")

let rec tree ppf depth =
  if depth = 0 then Format.fprintf ppf "leaf@@%c" 'x'
  else Format.fprintf ppf "@[<hv 2>node %d@ %S@;<1 -1>(@[%a@]@,%a)@]" depth "q" tree (depth - 1) tree (depth - 1)

let () =
  Format.set_margin 40;
  Format.printf "%a@.@[<v>a@,@[<h>b@ c@]@,@[<hov 3>%t@\nd@]@[<b -1>e@]@[<4>f@ g@]@]@?@%%@x%!@." tree 3 (fun ppf -> Format.pp_print_int ppf 1);
  Format.printf "@[<%s>left@ @<1>to@ @{<tag>the library@}@]%5s@." "v" "s";
  print_endline (Format.asprintf "@[<v 1>%a@,%.1f@]" tree 1 0.25);
  print_endline (Format.sprintf "@[<v>%a@,%t@]" (fun () n -> string_of_int n) 1 (fun () -> "t"));
  Format.eprintf "pretty %b@." true
